// The types that the modules share. A step is the number of steps that have run.

/** @typedef {[left: number, low: number, right: number, high: number]} Area */
/** @typedef {[x: number, y: number]} Point */

/**
 * What report/html/viewer.cpp writes into the page.
 * @typedef {object} Data
 * @property {Stage} stage
 * @property {TileData} tiles
 * @property {{until: number, actions: {name: string, changes: string}[]}[]} keys of each run
 * @property {string[]} runNames
 * @property {number[]} wholeUntil for each frame store, where its states begin to have gaps
 * @property {boolean} isTrace
 * @property {string} splits a series
 * @property {MarkedEvent[]} events
 * @property {ChartData[]} charts
 * @property {Moment[]} moments
 */

/**
 * @typedef {object} Stage
 * @property {"open" | "walls" | "wrap"} boundary
 * @property {Point} size zero unless there are walls, a torus or a game's screen
 * @property {boolean} yDown
 * @property {number} dt 0 if it is not known
 * @property {Area} view
 * @property {Area | null} map
 * @property {boolean} solidOutside
 */

/** @typedef {{cell: Point, plain: string, shaped: string[]}} TileData */

/**
 * @typedef {object} ChartData
 * @property {string} heading
 * @property {string} title
 * @property {boolean} log
 * @property {boolean} dots
 * @property {number[]} gates
 * @property {boolean} peaks whether each curve leads to its highest and lowest value
 * @property {string} [gateName] what to call them, if not "gate"
 * @property {{name: string, style: number, points: string}[]} curves
 */

/** @typedef {{step: number, label: string, bodies: string[]}} Moment */
/** @typedef {Moment & {kind: "crush" | "break" | "law", point: Point}} MarkedEvent */
/** @typedef {{steps: number[], values: number[]}} Series */

/**
 * A shape, or a part of one: points, and all within `rounding` of what they span. In radii.
 * @typedef {object} Outline
 * @property {string} kind for the reader
 * @property {string} name of a part
 * @property {string} form "solid", "line" or "loop"
 * @property {boolean} sensor
 * @property {number} rounding
 * @property {Point[]} points
 */

/** @typedef {{kind: string, point: Point, direction: Point}} Mark "one-way" or "conveyor" */

/** @typedef {{name: string, radius: number, outlines: Outline[]}} Actor a body, all its life */

/**
 * What a run may change about a body, beside its state.
 * @typedef {object} Role
 * @property {string} type
 * @property {string} group
 * @property {boolean} sensor
 * @property {number} tint
 * @property {Mark[]} marks
 * @property {Readout[]} readouts
 */

/**
 * A joint, all its life.
 * @typedef {object} Link
 * @property {string} type
 * @property {string} name
 * @property {string} line
 * @property {string[]} pins
 * @property {number} length
 */

/**
 * A slot below 0 counts from the end of `outsiders`.
 * @typedef {{link: Link, force: number, ends: {slot: number, anchor: Point}[]}} Joint
 */

/** @typedef {{closed: boolean, points: Point[]}} Figure */
/** @typedef {[name: string, value: string]} Readout */

/**
 * @typedef {object} Frame
 * @property {number} step
 * @property {number} allBodies shown or not
 * @property {Actor[]} actors
 * @property {Role[]} roles for each actor
 * @property {Float64Array} states those of `stateFields`, for each actor in turn
 * @property {Uint8Array} asleep 1 or 0 for each actor
 * @property {Uint32Array} islands a label for each actor, or 0 if it is alone; empty if all are
 * @property {Float64Array} contacts for each in turn: x, y, the angle of the normal, 1 if it is
 *     only sensed, the slot and the part (or −1) of a and of b, and x and y of the force on b
 * @property {Joint[]} joints
 * @property {Figure[]} figures
 * @property {Readout[]} game
 */

/** @typedef {{frames: Frame[], steps: number[], wholeUntil: number}} FrameStore */

/**
 * A frame store at the time of the cursor.
 * @typedef {object} Scene
 * @property {FrameStore} store
 * @property {number} index of the last frame at or before the cursor
 * @property {Frame} frame that one
 * @property {Float64Array} poses x, y and angle of each of its bodies, moved on to the cursor
 * @property {Figure[]} figures likewise
 * @property {Joint[]} joints those of the frame that are known to last until the cursor
 */

/**
 * The part of the plane that the canvas shows.
 * @typedef {object} View
 * @property {number} x of its centre
 * @property {number} y
 * @property {number} zoom 1 shows the stage's view
 */

/**
 * All that the reader can change.
 * @typedef {object} State
 * @property {number} cursor in steps; between two while playing
 * @property {boolean} playing
 * @property {number} speed
 * @property {View} view
 * @property {Actor | null} chosen
 * @property {Moment | null} moment whose bodies are lit
 * @property {Record<string, boolean>} switches
 */

export {};
