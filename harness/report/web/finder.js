// Finds a body by its whole name, or says why there is none.

import { byId, element } from "./dom.js";
import { slotOf } from "./scene.js";
/** @import { Player } from "./player.js" */
/** @import { Actor } from "./types.js" */

const mostOffered = 6;

/** @typedef {{actor: Actor, step: number}} Sighting the first of a body */

/** @param {Player} player */
function firstSightings({ stores }) {
  /** @type {Map<string, Sighting>} */
  const sightings = new Map();
  for (const { actors, step } of stores.flatMap((store) => store.frames)) {
    for (const actor of actors) {
      if (!sightings.has(actor.name)) {
        sightings.set(actor.name, { actor, step });
      }
    }
  }
  return sightings;
}

/**
 * @param {Player} player
 * @param {string} name
 */
function whyNotFound({ stores, steps, first, last }, name) {
  const frames = stores.flatMap((store) => store.frames);
  const thinned = frames.find((frame) => frame.actors.length < frame.allBodies);
  if (thinned) {
    const share = `${thinned.actors.length} of ${thinned.allBodies}`;
    return `“${name}” is not among the ${share} bodies that this page keeps.`;
  }
  const where = steps.length > last - first ? "on this page" : "in the steps that this page keeps";
  return `No body ${where} is called “${name}”.`;
}

/** @param {Player} player */
export function mountFinder(player) {
  const [find, answer] = [byId("find", HTMLInputElement), byId("found")];
  /** @type {Map<string, Sighting> | undefined} */
  let sightings;

  /** @param {string} name */
  function offer(name) {
    const onclick = () => {
      find.value = name;
      search();
      player.canvas.focus({ preventScroll: true });
    };
    return element("button", { type: "button", onclick }, name);
  }

  function search() {
    sightings ??= firstSightings(player);
    const name = sightings.has(find.value) ? find.value : find.value.trim();
    const sighting = name === "" ? undefined : sightings.get(name);
    answer.replaceChildren();
    if (sighting) {
      // A name may go to another body later on.
      const present = player
        .presentScenes()
        .map(({ frame }) => frame.actors[slotOf(frame, sighting.actor)])
        .find(Boolean);
      player.bringIntoView(present ?? sighting.actor);
      if (!present) {
        const onclick = () => {
          player.seek(sighting.step);
          search();
        };
        answer.append(element("button", { type: "button", onclick }, "Go to where it first shows"));
      }
      return;
    }
    player.change({ chosen: null });
    if (name !== "") {
      const like = [...sightings.keys()].filter((own) =>
        own.toLowerCase().includes(name.toLowerCase()),
      );
      answer.append(
        whyNotFound(player, name),
        like.length > 0 ? " Like it: " : "",
        ...like.slice(0, mostOffered).map(offer),
      );
    }
  }

  find.addEventListener("input", search);
}
