// Plays the item's clip.

const SLOWER = 0.7;
const audio = byId("audio");

// A browser plays nothing before the first key or click, and a new clip interrupts the last.
const play = () => audio.play().catch(() => {});

function replay() {
  if (audio.error) audio.load();
  audio.currentTime = 0;
  play();
}

function loadClip(url, seconds) {
  audio.src = url;
  byId("position").value = 0;
  byId("length").textContent = `${seconds.toFixed(1)} s`;
  play();
}

byId("replay").onclick = replay;
byId("slower").onclick = () => {
  audio.playbackRate = audio.defaultPlaybackRate = audio.playbackRate === 1 ? SLOWER : 1;
  byId("slower").ariaPressed = `${audio.playbackRate === SLOWER}`;
  replay();
};
byId("position").oninput = ({ target }) => (audio.currentTime = target.value * (audio.duration || 0));
byId("position").onchange = () => {
  play();
  draft.focus();
};
audio.onplay = audio.onseeked = function follow() {
  byId("position").value = audio.currentTime / audio.duration || 0;
  cancelAnimationFrame(follow.frame);
  if (!audio.paused) follow.frame = requestAnimationFrame(follow);
};
