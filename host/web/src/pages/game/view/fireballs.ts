import * as THREE from 'three';

const MOST_FIREBALLS = 24;
const LIFE_S = 0.55;
const [FLASH, FIRE, SMOKE] = [new THREE.Color('#fff6c8'), new THREE.Color('#ff7a1f'), new THREE.Color('#3a3430')];

interface Fireball {
  mesh: THREE.Mesh<THREE.BufferGeometry, THREE.MeshLambertMaterial>;
  radius: number;
  age: number;
}

/** Explosions, each a ball that swells to the radius in which it hurts, and fades from a flash to smoke. */
export class Fireballs {
  readonly root = new THREE.Group();
  private readonly geometry = new THREE.IcosahedronGeometry(1, 2);
  private readonly pool: Fireball[] = [];

  add(at: THREE.Vector3, radius: number): void {
    const fireball = this.pool.find(({ age }) => age >= LIFE_S) ?? this.create();
    if (!fireball) return;
    Object.assign(fireball, { radius, age: 0 });
    fireball.mesh.position.copy(at);
  }

  update(seconds: number): void {
    for (const fireball of this.pool) {
      const { mesh, radius, age } = fireball;
      const share = age / LIFE_S;
      mesh.visible = share < 1;
      if (!mesh.visible) continue;
      fireball.age += seconds;
      mesh.scale.setScalar(radius * (1 - 0.7 * (1 - share) ** 4));
      mesh.material.opacity = 0.9 * (1 - share);
      const { color, emissive } = mesh.material;
      if (share < 0.3) color.lerpColors(FLASH, FIRE, share / 0.3);
      else color.lerpColors(FIRE, SMOKE, (share - 0.3) / 0.7);
      emissive.copy(color).multiplyScalar(0.5 * (1 - share));
      mesh.rotation.y = share;
    }
  }

  private create(): Fireball | null {
    if (this.pool.length >= MOST_FIREBALLS) return null;
    // From inside too, since the camera may well be.
    const look = { transparent: true, depthWrite: false, side: THREE.DoubleSide };
    const material = new THREE.MeshLambertMaterial({ ...look, flatShading: true });
    const fireball = { mesh: new THREE.Mesh(this.geometry, material), radius: 0, age: 0 };
    this.pool.push(fireball);
    this.root.add(fireball.mesh);
    return fireball;
  }
}
