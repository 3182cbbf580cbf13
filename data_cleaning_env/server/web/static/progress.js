// The steps left, and plots of quality and reward by step.
import { byId, fill, h, svg } from "./dom.js";
import { follow } from "./store.js";
import { decimal, signed, whole } from "./text.js";

const [WIDTH, HEIGHT, MARGIN] = [150, 30, 4];
const LEAST_STEPS = 6;

function scales(values, including) {
  const [low, high] = [Math.min(...values, ...including), Math.max(...values, ...including)];
  const steps = Math.max(LEAST_STEPS, values.length - 1);
  return {
    x: (step) => MARGIN + ((WIDTH - 2 * MARGIN) * step) / steps,
    y: (value) => HEIGHT - MARGIN - (HEIGHT - 2 * MARGIN) * (high > low ? (value - low) / (high - low) : 0),
    barWidth: Math.min(10, (0.7 * (WIDTH - 2 * MARGIN)) / steps),
  };
}

const baseline = (y) => svg("line", { class: "axis", x1: 0, x2: WIDTH, y1: y, y2: y });

function line(values, including) {
  const { x, y } = scales(values, including);
  const points = values.map((value, step) => `${x(step)},${y(value)}`).join(" ");
  const end = x(values.length - 1);
  return [
    baseline(y(values[0])),
    svg("polygon", { points: `${points} ${end},${y(values[0])}` }),
    svg("polyline", { points }),
    svg("circle", { cx: end, cy: y(values.at(-1)), r: 2.5 }),
  ];
}

function bars(values) {
  const { x, y, barWidth } = scales(values, []);
  const bar = (value, step) =>
    step > 0 &&
    svg(
      "rect",
      {
        x: x(step) - barWidth / 2 - 1,
        width: barWidth,
        y: Math.min(y(0) - 1, y(value)),
        height: Math.max(1.5, Math.abs(y(value) - y(0))),
      },
      svg("title", {}, `Step ${step}: ${signed(value, 3)}`),
    );
  return [baseline(y(0)), values.map(bar)];
}

function plot(name, help, marks, figure) {
  const picture = svg(
    "svg",
    { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": `${name} by step` },
    marks,
  );
  return h("div.plot", { title: help }, h("span", {}, name), picture, h("b", {}, figure));
}

follow(["episode"], ({ episode }) => {
  const { history, task, result } = episode;
  const series = (first, key) => [first, ...history.map((move) => move[key])];
  const [quality, rewards, repair] = [
    series(episode.first_quality, "quality"),
    series(0, "reward"),
    series(0, "net_repair"),
  ];
  const left = task.max_steps - history.length;
  const budget = result
    ? [h("b", {}, whole(history.length)), ` of ${whole(task.max_steps)} steps used`]
    : [h("b", {}, whole(left)), ` of ${whole(task.max_steps)} steps left`];
  fill(
    byId("progress"),
    h("p.budget", {}, budget),
    h(
      "div.meter",
      { "aria-hidden": true },
      h("i", { style: { width: `${(100 * (result ? history.length : left)) / task.max_steps}%` } }),
    ),
    plot(
      "Quality",
      "What can be seen without a clean copy: gaps, duplicates and consistency.",
      line(quality, [0.9, 1]),
      decimal(quality.at(-1), 3),
    ),
    !episode.file &&
      plot(
        "Reward",
        "Each step's reward, and their sum.",
        bars(rewards),
        decimal(
          rewards.reduce((sum, reward) => sum + reward),
          3,
        ),
      ),
    result &&
      history[0]?.net_repair != null &&
      plot("Net repair", "The true progress, hidden until the end.", line(repair, [1]), decimal(repair.at(-1), 3)),
    !result &&
      episode.hides_truth &&
      episode.fields.reward !== "dense" &&
      h("small.muted", {}, "A hidden clean table sets the reward at the end."),
  );
});
