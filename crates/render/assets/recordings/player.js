// A recording's player. It is kept while its recording is drawn anew, so that it plays on.

const players = new Map();

function drawSilence({ code }) {
  const folder = code === MediaError.MEDIA_ERR_SRC_NOT_SUPPORTED && byId("clip-folder")?.textContent;
  const why = folder
    ? `No audio: the folder ${folder} is not beside this page. Copy it here, or ask for a page made with --embed-audio.`
    : "This browser cannot play the audio.";
  return element("small", { className: "note no-audio" }, why);
}

function playerOf(r) {
  if (clipOf(r) && !players.has(r)) {
    const player = document.importNode(clipOf(r).content.firstChild);
    player.ariaLabel = `Audio of ${index.ids[r]}`;
    player.onplay = () => players.forEach((other) => other !== player && other.pause?.());
    player.onerror = () => player.replaceWith(players.set(r, drawSilence(player.error)).get(r));
    players.set(r, player);
  }
  return players.get(r);
}

function forgetUnusedPlayers() {
  players.forEach((player, r) => player.isConnected || players.delete(r));
}
