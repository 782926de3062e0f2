import * as THREE from 'three';

const MOST_FIREBALLS = 24;
const LIFE_S = 0.55;
const [FLASH, FIRE, SMOKE] = [new THREE.Color('#fff6c8'), new THREE.Color('#ff7a1f'), new THREE.Color('#3a3430')];

interface Fireball {
  mesh: THREE.Mesh<THREE.BufferGeometry, THREE.MeshBasicMaterial>;
  radius: number;
  age: number;
}

/** Explosions, each a ball that swells to the radius in which it hurts, and fades from a flash to smoke. */
export class Fireballs {
  readonly root = new THREE.Group();
  private readonly geometry = new THREE.IcosahedronGeometry(1, 3);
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
      if (share < 0.3) mesh.material.color.lerpColors(FLASH, FIRE, share / 0.3);
      else mesh.material.color.lerpColors(FIRE, SMOKE, (share - 0.3) / 0.7);
    }
  }

  private create(): Fireball | null {
    if (this.pool.length >= MOST_FIREBALLS) return null;
    // From inside too, since the camera may well be.
    const material = new THREE.MeshBasicMaterial({ transparent: true, depthWrite: false, side: THREE.DoubleSide });
    const fireball = { mesh: new THREE.Mesh(this.geometry, material), radius: 0, age: 0 };
    this.pool.push(fireball);
    this.root.add(fireball.mesh);
    return fireball;
  }
}
