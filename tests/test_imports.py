import subprocess
import sys


def test_importing_the_library_loads_no_interface():
    program = "import sys, idk, idk.kernels, idk.mkl; print({'streamlit', 'plotly'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"
