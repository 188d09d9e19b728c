// What the inspector says of a body beside its numbers: its shape, role, joints and touches.

import { contactSize, outsiders } from "./frame_store.js";
import { sagOf } from "./joints.js";
import { brief } from "./numbers.js";
/** @import { Frame, Outline, Readout } from "./types.js" */

const mostListed = 12;

/** @param {string[]} items */
function listText(items) {
  const more = items.length > mostListed ? [`and ${items.length - mostListed} more`] : [];
  return [...items.slice(0, mostListed), ...more].join("; ");
}

/** @param {Outline} outline */
function outlineText({ name, kind, sensor }) {
  const what = sensor ? `${kind} sensor` : kind;
  return name ? `${name} (${what})` : what;
}

/** @type {(frame: Frame, slot: number) => string} */
const partyName = ({ actors }, slot) => (slot < 0 ? (outsiders.at(slot) ?? "") : actors[slot].name);

/**
 * @param {Frame} frame
 * @param {number} slot
 */
function jointTexts(frame, slot) {
  return frame.joints.flatMap((joint) => {
    const [{ link, force }, [a, b]] = [joint, joint.ends];
    if (a.slot !== slot && b.slot !== slot) {
      return [];
    }
    const what = link.name ? `${link.name} (${link.type})` : link.type;
    const other = partyName(frame, a.slot === slot ? b.slot : a.slot);
    const tautness = sagOf(joint, a.anchor, b.anchor) > 0 ? "slack, " : "taut, ";
    return [`${what} to ${other}, ${link.line === "rope" ? tautness : ""}force ${brief(force, 4)}`];
  });
}

/**
 * @param {Frame} frame
 * @param {number} slot
 */
function touchTexts(frame, slot) {
  /** @type {(body: number, part: number) => string} */
  const partName = (body, part) => frame.actors[body]?.outlines[part]?.name ?? "";
  const texts = [];
  for (let k = 0; k < frame.contacts.length; k += contactSize) {
    const [sensor, a, partA, b, partB, ...force] = frame.contacts.subarray(k + 3, k + contactSize);
    if (a === slot || b === slot) {
      const [own, other, theirs] = a === slot ? [partA, b, partB] : [partB, a, partA];
      const [ownName, theirName] = [partName(slot, own), partName(other, theirs)];
      const whom = `${theirName && `${theirName} of `}${partyName(frame, other)}`;
      const how = sensor ? " (sensed)" : `, force ${brief(Math.hypot(...force), 4)}`;
      texts.push(`${whom}${ownName && ` with ${ownName}`}${how}`);
    }
  }
  return texts;
}

/**
 * @param {Frame} frame
 * @param {number} slot
 */
function islandText({ islands, actors, allBodies }, slot) {
  if (!islands[slot]) {
    return "";
  }
  const members = islands.filter((label) => label === islands[slot]).length;
  return actors.length < allBodies ? `${members} of the bodies shown` : `${members} bodies`;
}

/**
 * @param {Frame} frame
 * @param {number} slot
 * @returns {Readout[]}
 */
export function bodyDetails(frame, slot) {
  const { outlines } = frame.actors[slot];
  /** @type {Readout[]} */
  const details = [
    [outlines.length > 1 ? "parts" : "shape", listText(outlines.map(outlineText))],
    ...frame.roles[slot].readouts,
    ["island", islandText(frame, slot)],
    ["joints", listText(jointTexts(frame, slot))],
    ["touches", listText(touchTexts(frame, slot))],
  ];
  return details.filter(([, text]) => text !== "");
}
