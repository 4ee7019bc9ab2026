// The panels that `layout.meta.planes` lists. They answer hover and click, and their shading, points and lines go
// on a canvas: as SVG, a thousand points take five times as long as all the rest of the figure.

// Take the planes' content out of a figure. Stubs stay, so that Plotly still draws their axes and the legend.
async function liftPlanes({ data, layout }) {
  const planes = layout.meta?.planes ?? [];
  const lifted = (axis) => planes.some((plane) => plane.x === axis);
  const traces = data.filter((trace) => lifted(trace.xaxis));
  const pictures = layout.images.filter((image) => lifted(image.xref)).map((image) => ({ ...image, bitmap: new Image() }));
  await Promise.all(pictures.map(({ bitmap, source }) => Object.assign(bitmap, { src: source }).decode()));
  const needed = traces.filter((trace, i) => trace.name || trace.xaxis !== traces[i - 1]?.xaxis);
  const stubs = needed.map((trace) => ({ ...trace, x: [null], y: [null] }));
  return {
    data: [...stubs, ...data.filter((trace) => !lifted(trace.xaxis))],
    layout: { ...layout, images: layout.images.filter((image) => !lifted(image.xref)) },
    paint: (canvas, plot) => paintPlanes(canvas, plot, planes, traces, pictures),
  };
}

function axesOf(plot, plane) {
  return [plane.x, plane.y].map((id) => plot._fullLayout[`${id[0]}axis${id.slice(1)}`]);
}

function paintPlanes(canvas, plot, planes, traces, pictures) {
  const { width, height } = planes.length ? plot.layout : { width: 0, height: 0 };
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  canvas.style.width = `${width}px`;
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  for (const plane of planes) {
    const [x, y] = axesOf(plot, plane);
    pen.save();
    pen.translate(x._offset, y._offset);
    pen.beginPath();
    pen.rect(0, 0, x._length, y._length);
    pen.clip();
    for (const { bitmap, ...box } of pictures.filter((image) => image.xref === plane.x)) {
      const [left, top] = [x.l2p(box.x), y.l2p(box.y)];
      pen.drawImage(bitmap, left, top, x.l2p(box.x + box.sizex) - left, y.l2p(box.y - box.sizey) - top);
    }
    for (const trace of traces.filter((each) => each.xaxis === plane.x)) {
      const points = trace.x.map((across, i) => across !== null && [x.l2p(across), y.l2p(trace.y[i])]);
      pen.save();
      (trace.mode === "lines" ? paintLine : paintMarkers)(pen, points, trace);
      pen.restore();
    }
    pen.restore();
  }
}

function paintLine(pen, points, { line }) {
  Object.assign(pen, { strokeStyle: line.color, lineWidth: line.width, lineJoin: "round" });
  pen.setLineDash(line.dash === "solid" ? [] : [3, 3]);
  pen.beginPath();
  points.forEach((point, i) => point && (points[i - 1] ? pen.lineTo(...point) : pen.moveTo(...point)));
  pen.stroke();
}

function paintMarkers(pen, points, { marker: { color, symbol, size, opacity = 1 } }) {
  Object.assign(pen, { fillStyle: color, strokeStyle: color, globalAlpha: opacity });
  for (const [x, y] of points) {
    pen.beginPath();
    if (symbol === "square") pen.rect(x - size / 2, y - size / 2, size, size);
    else if (symbol === "star") {
      for (let corner = 0; corner < 10; corner++) {
        const [reach, turn] = [size * (corner % 2 ? 0.28 : 0.7), (corner * Math.PI) / 5];
        pen.lineTo(x + reach * Math.sin(turn), y - reach * Math.cos(turn));
      }
    } else pen.arc(x, y, size / 2, 0, 2 * Math.PI);
    if (symbol.endsWith("-open")) pen.stroke();
    else pen.fill();
  }
}

// The plane under the pointer, with the pointer's coordinates in it.
function locate(plot, event) {
  const corner = plot.getBoundingClientRect();
  for (const plane of plot.layout?.meta?.planes ?? []) {
    const [x, y] = axesOf(plot, plane);
    const at = [x.p2d(event.clientX - corner.left - x._offset), y.p2d(event.clientY - corner.top - y._offset)];
    if (at.every((value) => Math.abs(value) <= 1)) return { plane, at };
  }
}

function readPlane({ plane, at }) {
  if (plane.says) return plane.says;
  const [column, row] = at.map((value) => Math.round(((value + 1) / 2) * (plane.columns - 1)));
  const signedByte = (atob(plane.cells).charCodeAt(row * plane.columns + column) << 24) >> 24;
  const value = Number(Math.sinh(signedByte * plane.step).toPrecision(2));
  return `${plane.meaning} ${value} at (${at.map((part) => part.toFixed(2)).join(", ")})`;
}
