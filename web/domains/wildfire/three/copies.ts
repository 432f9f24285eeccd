import { type BufferGeometry, type Color, Group, InstancedMesh, type Material, Object3D, type Vector3 } from 'three';

const pose = new Object3D();

/** Any number of copies of one shape, drawn in one call. It grows when it must. */
export class Copies extends Group {
  #mesh: InstancedMesh;

  constructor(geometry: BufferGeometry, material: Material, { shadows = false } = {}) {
    super();
    this.#mesh = Object.assign(new InstancedMesh(geometry, material, 0), { castShadow: shadows });
    this.add(this.#mesh);
  }

  /** `place` sets the position, turn and scale of one copy, and gives its colour. */
  set<Item>(items: readonly Item[], place: (item: Item, pose: Object3D) => Color): void {
    if (items.length > this.#mesh.instanceMatrix.count) this.#grow(2 * items.length);
    const mesh = this.#mesh;
    for (const [index, item] of items.entries()) {
      pose.rotation.set(0, 0, 0);
      pose.scale.setScalar(1);
      mesh.setColorAt(index, place(item, pose));
      pose.updateMatrix();
      mesh.setMatrixAt(index, pose.matrix);
    }
    mesh.count = items.length;
    mesh.visible = items.length > 0;
    mesh.instanceMatrix.needsUpdate = true;
    if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;
  }

  #grow(capacity: number): void {
    const { geometry, material, castShadow } = this.#mesh;
    this.#mesh.removeFromParent().dispose();
    // Its bounds would be worked out once, and the copies move.
    this.#mesh = Object.assign(new InstancedMesh(geometry, material, capacity), { castShadow, frustumCulled: false });
    this.add(this.#mesh);
  }
}

/** Poses a unit box, whose base is at its origin, as a bar from one point to another. */
export function stretch(bar: Object3D, from: Vector3, to: Vector3, width: number, height: number): void {
  bar.position.lerpVectors(from, to, 0.5);
  bar.rotation.y = Math.atan2(from.z - to.z, to.x - from.x);
  bar.scale.set(Math.max(from.distanceTo(to), 0.001), height, width);
}
