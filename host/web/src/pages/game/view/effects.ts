import * as THREE from 'three';

const MOST_STREAKS = 512;
const TRACER_SPEED = 170;
const TRACER_LENGTH_M = 7;
const SWING_S = 0.2;
const SWING_STREAKS = 10;
const UNIT_Z = new THREE.Vector3(0, 0, 1);

interface Streak {
  color: THREE.Color;
  age: number;
  life: number;
  /** Its two ends and its width, when it is `age` seconds old. */
  at(age: number): [THREE.Vector3, THREE.Vector3, number];
}

/** Tracers, muzzle flashes, swings and sparks: all bright streaks, drawn in one call. */
export class Effects {
  readonly root = new THREE.InstancedMesh(
    new THREE.OctahedronGeometry(0.5),
    new THREE.MeshBasicMaterial(),
    MOST_STREAKS,
  );
  private streaks: Streak[] = [];

  constructor() {
    this.root.frustumCulled = false;
    // The shader is built for instance colours only if there are some by the first frame.
    this.root.setColorAt(0, new THREE.Color());
    this.root.count = 0;
  }

  flash(muzzle: THREE.Vector3, target: THREE.Vector3): void {
    const tip = target.clone().sub(muzzle).clampLength(0, 0.55).add(muzzle);
    this.add('#fff3c4', 0.05, () => [muzzle, tip, 0.22]);
  }

  tracer(from: THREE.Vector3, to: THREE.Vector3, color: string): void {
    const reach = from.distanceTo(to);
    const direction = to.clone().sub(from).normalize();
    const along = (metres: number) => from.clone().addScaledVector(direction, Math.min(reach, metres));
    this.add(color, Math.max(0.05, reach / TRACER_SPEED), (age) => {
      const tail = Math.min(age * TRACER_SPEED, reach * 0.8);
      // It widens as it goes, or it would soon be thinner than a pixel.
      return [along(tail), along(tail + TRACER_LENGTH_M), 0.06 + tail * 0.004];
    });
  }

  /** A curve through the air, from right to left, that is `arc` radians wide. */
  swing(eye: THREE.Vector3, target: THREE.Vector3, arc: number, range: number): void {
    const ahead = target.clone().sub(eye);
    ahead.setLength(range * 0.8);
    const point = (share: number) => {
      const way = ahead.clone().applyAxisAngle(THREE.Object3D.DEFAULT_UP, (share - 0.5) * arc);
      return way.add(eye).addScaledVector(THREE.Object3D.DEFAULT_UP, -share * 0.6);
    };
    for (let i = 0; i < SWING_STREAKS; i++) {
      const share = i / SWING_STREAKS;
      const [from, to] = [point(share - 0.1), point(share + 0.2)];
      // Each swells as the blow passes it.
      const width = (age: number) => 0.16 * Math.max(0.1, 1 - 1.5 * Math.abs(age / SWING_S - share));
      this.add('#ffffff', SWING_S, (age) => [from, to, width(age)]);
    }
  }

  /** `size` multiplies how many there are and how far they fly. */
  sparks(at: THREE.Vector3, color: string, size = 1): void {
    for (let i = 0; i < 7 * size; i++) {
      const velocity = new THREE.Vector3().randomDirection().multiplyScalar((2 + 3 * Math.random()) * size);
      const place = (age: number) =>
        at
          .clone()
          .addScaledVector(velocity, age)
          .addScaledVector(THREE.Object3D.DEFAULT_UP, age - 9 * age * age);
      this.add(color, 0.3, (age) => [place(age), place(age + 0.05), 0.09 * (1 - age / 0.3)]);
    }
  }

  update(seconds: number): void {
    const stamp = new THREE.Object3D();
    this.streaks = this.streaks.filter(({ age, life }) => age < life);
    this.streaks.forEach((streak, index) => {
      const [from, to, width] = streak.at(streak.age);
      streak.age += seconds;
      stamp.position.lerpVectors(from, to, 0.5);
      stamp.quaternion.setFromUnitVectors(UNIT_Z, to.clone().sub(from).normalize());
      stamp.scale.set(width, width, from.distanceTo(to));
      stamp.updateMatrix();
      this.root.setMatrixAt(index, stamp.matrix);
      this.root.setColorAt(index, streak.color);
    });
    this.root.count = this.streaks.length;
    this.root.instanceMatrix.needsUpdate = true;
    if (this.root.instanceColor) this.root.instanceColor.needsUpdate = true;
  }

  private add(color: string, life: number, at: Streak['at']): void {
    if (this.streaks.length < MOST_STREAKS) this.streaks.push({ color: new THREE.Color(color), age: 0, life, at });
  }
}
