// An endless world: asks for the tiles around what the camera looks at, and drops those that it has left behind.
import { Group, type Raycaster, Sphere } from "three";

import { dispose, loadModel, type Model } from "./models";
import type { Stage } from "./stage";

/** In tiles from the one in the middle. The level of detail is that distance. */
const REACH = 2;
const REQUESTS_AT_ONCE = 2;

interface Place {
  x: number;
  z: number;
  level: number;
}

interface Tile extends Place {
  model?: Model;
  revision: number;
}

const keyOf = ({ x, z }: Place) => `${x},${z}`;
const nameOf = (place: Place) => `${keyOf(place)},${place.level}`;

export class World {
  private readonly group = new Group();
  private readonly tiles = new Map<string, Tile>();
  private readonly pending = new Set<string>();
  private revision = 0;
  private middle = "";
  private isClosed = false;

  constructor(
    private readonly stage: Stage,
    private readonly size: number,
  ) {
    stage.show(stage.after);
    stage.after.content.add(this.group);
    stage.standInWorld(size, (REACH + 0.9) * size);
  }

  /** Those that are shown, as `x,z,level`. */
  get names(): string[] {
    return [...this.tiles.values()]
      .filter((tile) => tile.model)
      .map(nameOf)
      .sort();
  }

  get triangles(): number {
    return [...this.tiles.values()].reduce((sum, tile) => sum + (tile.model?.triangles ?? 0), 0);
  }

  close(): void {
    this.isClosed = true;
    dispose(this.group);
    this.stage.leaveWorld();
  }

  /** The old tiles stay until new ones take their places. */
  renew(revision: number): void {
    this.revision = revision;
    this.update();
  }

  /** The name of the tile whose triangles the ray meets first. */
  tileAt(ray: Raycaster): string | undefined {
    const hits = [...this.tiles.values()].flatMap((tile) =>
      tile.model
        ? ray
            .intersectObject(tile.model.root)
            .slice(0, 1)
            .map(({ distance }) => ({ tile, distance }))
        : [],
    );
    return hits.length > 0 ? nameOf(hits.reduce((a, b) => (a.distance <= b.distance ? a : b)).tile) : undefined;
  }

  update(): void {
    if (this.isClosed) return;
    const [x, z] = [this.stage.target.x / this.size, this.stage.target.z / this.size].map(Math.floor);
    const ringOf = (place: Omit<Place, "level">) => Math.max(Math.abs(place.x - x), Math.abs(place.z - z));
    if (this.middle !== `${x},${z}`) {
      this.middle = `${x},${z}`;
      // One ring more is kept, so that flying along a border does not make the same tiles again and again.
      for (const tile of this.tiles.values()) if (ringOf(tile) > REACH + 1) this.put(tile, undefined);
      this.shade();
    }

    const wanted: Place[] = [];
    for (let dx = -REACH; dx <= REACH; dx++) {
      for (let dz = -REACH; dz <= REACH; dz++) {
        const place = { x: x + dx, z: z + dz, level: Math.max(Math.abs(dx), Math.abs(dz)) };
        const tile = this.tiles.get(keyOf(place));
        const isGood = tile?.revision === this.revision && tile.level <= place.level && tile.level >= place.level - 1;
        if (!isGood && !this.pending.has(keyOf(place))) wanted.push(place);
      }
    }
    const distance = (place: Place) => Math.hypot(place.x - x, place.z - z);
    wanted.sort((a, b) => distance(a) - distance(b));
    for (const place of wanted.slice(0, REQUESTS_AT_ONCE - this.pending.size)) void this.fetch(place);
  }

  private async fetch(place: Place): Promise<void> {
    const { revision } = this;
    this.pending.add(keyOf(place));
    // The program shows why a tile has failed, and it is not asked for again until something changes.
    const model = await loadModel(`tile.glb?tile=${nameOf(place)}`).catch(() => undefined);
    this.pending.delete(keyOf(place));
    if (this.isClosed) return;
    this.put(place, { ...place, revision, model: model ?? this.tiles.get(keyOf(place))?.model });
    this.middle = "";
    this.update();
  }

  private put(place: Place, tile?: Tile): void {
    const old = this.tiles.get(keyOf(place))?.model;
    if (old && old !== tile?.model) dispose(old.root);
    if (tile) this.tiles.set(keyOf(place), tile);
    else this.tiles.delete(keyOf(place));
    if (tile?.model) this.group.add(tile.model.root);
  }

  private shade(): void {
    this.stage.after.shadeAround(new Sphere(this.stage.target.clone(), 1.3 * this.size));
    this.stage.draw();
  }
}
