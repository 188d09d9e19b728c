// Runs the scene on standard input in Rapier, and prints its figures as JSON. The method is that of
// ../engine.cpp, and the figures are those of ../quality.hpp.
import {readFileSync} from 'node:fs';
import RAPIER from '@dimforge/rapier2d-simd-compat';

function makeEngine(scene, walls) {
  const world = new RAPIER.World({x: 0, y: -scene.gravity});
  world.timestep = scene.dt;
  const add = (body, description) => {
    const made = world.createRigidBody(description
        .setTranslation(body.position.x, body.position.y).setRotation(body.angle)
        .setLinvel(body.velocity.x, body.velocity.y).setAngvel(body.spin).setCanSleep(false));
    world.createCollider(
        outline(body).setDensity(1).setFriction(scene.friction).setRestitution(scene.restitution),
        made);
    return made;
  };
  walls.forEach(wall => add(wall, RAPIER.RigidBodyDesc.fixed()));
  const bodies = scene.bodies.map(body => add(body, RAPIER.RigidBodyDesc.dynamic()));
  return {
    takeSteps(count) {
      for (let step = 0; step < count; ++step) {
        world.step();
      }
    },
    finish() {
      const motions = bodies.map(
          body => ({position: body.translation(), velocity: body.linvel(), spin: body.angvel()}));
      world.free();
      return motions;
    },
  };
}

function outline({radius, outline: points}) {
  if (points.length === 0) {
    return RAPIER.ColliderDesc.ball(radius);
  }
  // Every four-sided body here is a box, for which Rapier has a quicker path.
  return points.length === 8
      ? RAPIER.ColliderDesc.cuboid(Math.abs(points[0]), Math.abs(points[1]))
      : RAPIER.ColliderDesc.convexPolyline(new Float32Array(points));
}

// The process's time includes the compiler's threads, and the wall's includes other processes.
function secondsOf(work) {
  const [cpu, wall] = [process.cpuUsage(), performance.now()];
  work();
  const used = process.cpuUsage(cpu);
  return Math.min((used.user + used.system) / 1e6, (performance.now() - wall) / 1e3);
}

function sumUp(scene, motions) {
  const sums = {mass: 0, height: 0, kinetic: 0, pace: 0, x: 0, y: 0};
  motions.forEach(({position, velocity, spin}, k) => {
    const {mass, inertia} = scene.bodies[k];
    const speed = Math.hypot(velocity.x, velocity.y);
    sums.mass += mass;
    sums.height += mass * position.y;
    sums.kinetic += (mass * speed ** 2 + inertia * spin ** 2) / 2;
    sums.pace += mass * speed;
    sums.x += mass * velocity.x;
    sums.y += mass * velocity.y;
  });
  return sums;
}

function sinking(scene, last) {
  if (scene.bodies[0].outline.length > 0) {
    return scene.bodies.at(-1).position.y - last.at(-1).position.y;
  }
  let deepest = 0;
  last.forEach(({position: a}, k) => {
    const {radius} = scene.bodies[k];
    deepest = Math.max(deepest, radius - a.y);
    for (let other = 0; other < k; ++other) {
      const b = last[other].position;
      const distance = Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2);
      deepest = Math.max(deepest, radius + scene.bodies[other].radius - distance);
    }
  });
  return deepest;
}

function judge(scene, last) {
  const [first, end] = [sumUp(scene, scene.bodies), sumUp(scene, last)];
  if (scene.gravity !== 0) {
    const seconds = (scene.untimed_steps + scene.timed_steps) * scene.dt;
    return {
      energy_error: end.kinetic / (scene.gravity * first.height),
      momentum_error: Math.hypot(end.x, end.y) / (first.mass * scene.gravity * seconds),
      sinking: sinking(scene, last),
    };
  }
  const unwalled = makeEngine(scene, []);
  unwalled.takeSteps(scene.unwalled_steps);
  const free = sumUp(scene, unwalled.finish());
  return {
    energy_error: (end.kinetic - first.kinetic) / first.kinetic,
    momentum_error: Math.hypot(free.x - first.x, free.y - first.y) / first.pace,
  };
}

await RAPIER.init();
const scene = JSON.parse(readFileSync(0, 'utf8'));
let best = Infinity;
let last;
for (let repeat = 0; repeat < scene.repeats; ++repeat) {
  const engine = makeEngine(scene, scene.walls);
  engine.takeSteps(scene.untimed_steps);
  best = Math.min(best, secondsOf(() => engine.takeSteps(scene.timed_steps)));
  last = engine.finish();
}
const perBodyStep = 1e9 * best / scene.timed_steps / scene.bodies.length;
console.log(JSON.stringify({ns_per_body_step: perBodyStep, ...judge(scene, last)}));
