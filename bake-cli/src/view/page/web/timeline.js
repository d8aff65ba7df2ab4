// Plays recorded tracks back.

import { byId } from "./dom.js";
import { between } from "./vector.js";

/** Where a bot is at a time, and the index of its next sample. @param {Track} track @param {number} time */
export function placeAt({ times, points }, time) {
  let [next, end] = [0, times.length];
  while (next < end) {
    const middle = (next + end) >> 1;
    if (times[middle] <= time) next = middle + 1;
    else end = middle;
  }
  if (next === 0 || next === times.length) return { next, point: points[Math.max(next - 1, 0)] };
  return {
    next,
    point: between(
      points[next - 1],
      points[next],
      (time - times[next - 1]) / (times[next] - times[next - 1]),
    ),
  };
}

/** @param {App} app */
export function buildTimeline({ level: { data }, state, change, watch }) {
  if (data.tracks.length === 0) return;
  const first = data.tracks.reduce((time, it) => Math.min(time, it.times[0]), Infinity);
  const last = data.tracks.reduce((time, it) => Math.max(time, it.times[it.times.length - 1]), -Infinity);
  const [slider, button] = [byId("time"), byId("play")];
  let playing = 0;
  /** @param {number} before */
  const play = (before) => {
    playing = requestAnimationFrame(() => {
      const now = performance.now();
      playing = 0;
      const time = Math.min(state.time + ((now - before) / 1000) * Number(byId("speed").value), last);
      if (time < last) play(now);
      change({ time });
    });
  };
  const pause = () => {
    cancelAnimationFrame(playing);
    playing = 0;
  };
  button.onclick = () => {
    if (playing) pause();
    else play(performance.now());
    change({ time: playing && state.time >= last ? first : state.time });
  };
  Object.assign(slider, { min: first, max: last });
  // Taking hold of the thumb pauses, before it has moved.
  slider.onpointerdown = () => {
    pause();
    button.textContent = "Play";
  };
  slider.oninput = () => {
    pause();
    change({ time: Number(slider.value) });
  };
  watch(() => {
    slider.value = `${state.time}`;
    button.textContent = playing ? "Pause" : "Play";
    byId("clock").textContent = `${state.time.toFixed(1)} s`;
  });
  byId("timeline").hidden = false;
  state.time = first;
}
