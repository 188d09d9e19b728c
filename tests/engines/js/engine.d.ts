// What the games need of an engine, in the engine's own unit of length, and in seconds.

export interface Settings {
  falls?: boolean;
  /** The share of its velocity and spin that a body loses in a second. */
  damping?: number;
  /** Turns sleep on where it is off by default. */
  sleeps?: boolean;
  /** How Matter.js, which has no true circles, makes a disc. */
  discs?: string;
}

export interface Material {
  /** Times the engine's usual density. */
  density: number;
  friction: number;
  restitution: number;
}

export interface Motion {
  x: number;
  y: number;
  vx: number;
  vy: number;
  spin: number;
}

/** A disc if it has a radius, and otherwise a box. */
export interface BodyDef extends Motion, Material {
  radius: number;
  width: number;
  height: number;
  angle: number;
  isWall: boolean;
}

export interface Body {
  motion(): Motion;
  /** The square root of inertia over mass. */
  gyrationRadius(): number;
  setPosition(x: number, y: number): void;
  setVelocity(vx: number, vy: number): void;
  stopColliding(): void;
  remove(): void;
  row(step: number, event?: string, parent?: number): string;
}

export interface Engine {
  /** The length that stands for one pixel of a game. */
  pixel: number;
  /** Along y, where bodies fall. */
  gravity: number;
  isFloat32: boolean;
  header: string;
  add(id: number, def: BodyDef): Body;
  step(dt: number): void;
}
