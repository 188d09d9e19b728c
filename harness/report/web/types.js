// The types that the modules share. A step is the number of steps that have run.

/** @typedef {[left: number, low: number, right: number, high: number]} Area */
/** @typedef {[x: number, y: number]} Point */

/**
 * What report/html/viewer.cpp writes into the page.
 * @typedef {object} Data
 * @property {Stage} stage
 * @property {string[]} runNames
 * @property {number[]} wholeUntil for each frame store, where its states begin to have gaps
 * @property {boolean} isTrace
 * @property {string} splits a series
 * @property {Moment[]} crushes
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
 * @property {Area[]} tiles
 */

/**
 * @typedef {object} ChartData
 * @property {string} heading
 * @property {string} title
 * @property {boolean} log
 * @property {boolean} dots
 * @property {number[]} gates
 * @property {string} [gateName] what to call them, if not "gate"
 * @property {{name: string, style: number, points: string}[]} curves
 */

/** @typedef {{step: number, label: string, bodies: string[]}} Moment */
/** @typedef {{steps: number[], values: number[]}} Series */

/**
 * @typedef {object} Actor
 * @property {string} name
 * @property {string} group
 * @property {string} type
 * @property {boolean} sensor
 * @property {number} tint
 * @property {number} radius
 * @property {number[]} outline x and y of each vertex, in radii; empty for a disc
 */

/** @typedef {{type: string, ends: {slot: number, anchor: Point}[]}} Joint slot −1 is the world */
/** @typedef {{closed: boolean, points: Point[]}} Figure */
/** @typedef {[name: string, value: string]} Readout */

/**
 * @typedef {object} Frame
 * @property {number} step
 * @property {number} allBodies shown or not
 * @property {Actor[]} actors
 * @property {Float64Array} states those of `stateFields`, for each actor in turn
 * @property {Uint8Array} asleep 1 or 0 for each actor
 * @property {Float64Array} contacts x, y and the angle of the normal, for each in turn
 * @property {Joint[]} joints
 * @property {Figure[]} figures
 * @property {Readout[]} held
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
