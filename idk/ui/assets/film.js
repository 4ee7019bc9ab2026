// A figure's `layout.meta.film` lists the values that change from frame to frame. The page's player says which frame.
function playersFrame() {
  return document.querySelector(".idk-player")?.frame;
}

function showFrame(figure, frame) {
  const film = figure.layout.meta?.film;
  if (!film || frame === undefined) return;
  film.paths.forEach((path, i) => {
    path.slice(0, -1).reduce((part, key) => part[key], figure)[path.at(-1)] = film.values[i][frame];
  });
}
