// Placing each point's name where it covers no other name or point.

const LABEL_HEIGHT = 15;
const LABEL_GAPS = [9, 24, 42, 62, 84, 110];
const LABEL_DIRECTIONS = [[1, 0], [-1, 0], [0, -1], [0, 1], [1, -1], [1, 1], [-1, -1], [-1, 1]];

function overlap(a, b) {
  const shared = (distance, size) => Math.max(0, size / 2 - Math.abs(distance));
  return shared(a.x - b.x, a.width + b.width) * shared(a.y - b.y, a.height + b.height);
}

function labelCandidates(point) {
  return LABEL_GAPS.flatMap((gap) =>
    LABEL_DIRECTIONS.map(([across, down]) => {
      const reach = across && down ? gap * 0.7 : gap;
      return {
        x: point.x + across * (reach + point.labelWidth / 2),
        y: point.y + down * (reach + LABEL_HEIGHT / 2),
        width: point.labelWidth,
        height: LABEL_HEIGHT,
        far: gap > LABEL_GAPS[0],
      };
    }),
  );
}

// Points are {x, y, labelWidth} in pixels. Each gets the centre of the nearest free box.
function placeLabels(points, width, height) {
  const taken = points.map(({ x, y }) => ({ x, y, width: 14, height: 14 }));
  const outside = (box) =>
    Math.abs(box.x - width / 2) > (width - box.width) / 2 ||
    Math.abs(box.y - height / 2) > (height - box.height) / 2;
  const cost = (box) => taken.reduce((sum, other) => sum + overlap(box, other), outside(box) * 1e6);
  return points.map((point) => {
    const best = labelCandidates(point).reduce((a, b) => (cost(b) < cost(a) ? b : a));
    taken.push(best);
    return best;
  });
}
