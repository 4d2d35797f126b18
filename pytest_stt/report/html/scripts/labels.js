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

// A line, as the small boxes that it passes through.
function trail(from, to) {
  const steps = Math.floor(Math.hypot(to.x - from.x, to.y - from.y) / 5);
  return Array.from({ length: steps }, (_, step) => ({
    x: from.x + ((to.x - from.x) * step) / steps,
    y: from.y + ((to.y - from.y) * step) / steps,
    width: 4,
    height: 4,
  }));
}

// Points are {x, y, labelWidth} in pixels, and a line joins those in `joined`. Each point gets the
// nearest box that is free, and that its leader can reach without crossing anything.
function placeLabels(points, joined, width, height) {
  const marks = points.map(({ x, y }) => ({ x, y, width: 14, height: 14 }));
  const lines = joined.slice(1).flatMap((point, index) => trail(joined[index], point));
  const labels = [];
  const covered = (box, others) => others.reduce((sum, other) => sum + overlap(box, other), 0);
  const outside = (box) =>
    Math.abs(box.x - width / 2) > (width - box.width) / 2 ||
    Math.abs(box.y - height / 2) > (height - box.height) / 2;

  points.forEach((point, index) => {
    const solid = [...labels, ...marks.filter((_, other) => other !== index)];
    const candidates = labelCandidates(point).map((box, distance) => {
      const leader = box.far ? trail(point, box).slice(2) : [];
      const crossed = leader.reduce((sum, step) => sum + covered(step, solid), 0);
      const cost = outside(box) * 1e6 + covered(box, solid) * 4 + crossed * 2 + covered(box, lines);
      return { box, leader, cost: cost + distance };
    });
    const best = candidates.reduce((a, b) => (b.cost < a.cost ? b : a));
    labels.push(best.box);
    lines.push(...best.leader);
  });
  return labels;
}
