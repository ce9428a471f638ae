// The canvas: a camera that the user flies, the scene and the one before it, and the outlines of what is selected.
import {
  AnimationMixer,
  Box3,
  Box3Helper,
  BufferGeometry,
  DoubleSide,
  Float32BufferAttribute,
  Fog,
  Group,
  Mesh,
  MeshBasicMaterial,
  NeutralToneMapping,
  PerspectiveCamera,
  Raycaster,
  Sphere,
  Vector2,
  Vector3,
  WebGLRenderer,
} from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

import type { Outline, View } from "../protocol";
import { Daylight, HORIZON } from "./daylight";
import { dispose, type Model } from "./models";

const ACCENT = "#ff9d42";
const FLIGHT: Record<string, [right: number, up: number, ahead: number]> = {
  KeyW: [0, 0, 1],
  KeyS: [0, 0, -1],
  KeyA: [-1, 0, 0],
  KeyD: [1, 0, 0],
  KeyE: [0, 1, 0],
  KeyQ: [0, -1, 0],
};

export class Stage {
  readonly after = new Daylight();
  readonly before = new Daylight();
  readonly camera = new PerspectiveCamera(40);
  /** Called after each picture that is drawn. */
  onDrawn: () => void = () => undefined;

  private readonly renderer: WebGLRenderer;
  private readonly orbit: OrbitControls;
  private readonly outlines = new Group();
  private readonly extent = new Sphere(new Vector3(), 1);
  private readonly heldKeys = new Set<string>();
  private readonly watcher = new ResizeObserver(() => this.draw());
  private mixer?: AnimationMixer;
  /** They are freed after the next picture, so that the shaders which their successors share are not compiled again. */
  private retired: Group["children"] = [];
  private wipe?: number;
  private hasFramed = false;
  private isDrawWanted = false;
  private lastDrawn = 0;

  constructor(private readonly canvas: HTMLCanvasElement) {
    this.renderer = new WebGLRenderer({ canvas, antialias: true });
    this.renderer.toneMapping = NeutralToneMapping;
    this.renderer.shadowMap.enabled = true;
    this.orbit = new OrbitControls(this.camera, canvas);
    this.orbit.zoomToCursor = true;
    this.orbit.addEventListener("change", () => this.draw());
    this.camera.position.set(-3, 2, -5);
    this.orbit.update();
    this.after.scene.add(this.outlines);
    this.watcher.observe(canvas);
    canvas.addEventListener("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.code === "KeyF") this.frame();
      if (!(event.code in FLIGHT) || this.heldKeys.has(event.code)) return;
      this.heldKeys.add(event.code);
      // A tap that ends before the next picture still moves the camera.
      this.fly(0.05);
      this.lastDrawn = performance.now();
      this.draw();
    });
    canvas.addEventListener("keyup", (event) => this.heldKeys.delete(event.code));
    canvas.addEventListener("blur", () => this.heldKeys.clear());
  }

  get target(): Vector3 {
    return this.orbit.target;
  }

  close(): void {
    this.watcher.disconnect();
    this.orbit.dispose();
    this.renderer.dispose();
  }

  /** The camera stays where it is, unless nothing has been shown yet. It then takes the view, or else frames all. */
  show(side: Daylight, model?: Model, view?: View): void {
    this.retired.push(...side.content.children);
    side.content.clear();
    if (model) side.content.add(model.root);
    if (side === this.after) this.mixer = undefined;
    const box = new Box3().setFromObject(this.after.content).expandByObject(this.before.content);
    if (!box.isEmpty()) box.getBoundingSphere(this.extent);
    for (const one of [this.after, this.before]) one.shadeAround(this.extent);
    if (!this.hasFramed && !box.isEmpty() && side === this.after) {
      if (view) this.standAt(view);
      else this.frame();
    }
    this.draw();
  }

  private standAt({ from, at, fov }: View): void {
    this.camera.position.set(...from);
    this.camera.fov = fov;
    this.target.set(...at);
    this.hasFramed = true;
    this.orbit.update();
  }

  /** For an endless world, which has no extent. Beyond `sight` it fades into the sky. */
  standInWorld(tileSize: number, sight: number): void {
    this.after.scene.fog = new Fog(HORIZON, 0.55 * sight, sight);
    this.extent.radius = 2 * sight;
    this.orbit.screenSpacePanning = false;
    if (this.hasFramed) return;
    this.hasFramed = true;
    this.target.set(tileSize / 2, 0, tileSize / 2);
    this.camera.position.set(-0.3, 0.36, -0.52).multiplyScalar(tileSize).add(this.target);
    this.orbit.update();
  }

  leaveWorld(): void {
    this.after.scene.fog = null;
    this.orbit.screenSpacePanning = true;
  }

  /** Brings what is selected into view, or else all. */
  frame(): void {
    const box = new Box3().setFromObject(this.outlines.children.length > 0 ? this.outlines : this.after.content);
    if (box.isEmpty()) return;
    const { center, radius } = box.getBoundingSphere(new Sphere());
    const backwards = this.camera.position.clone().sub(this.target).normalize();
    const narrowness = Math.max(1, this.canvas.clientHeight / this.canvas.clientWidth);
    this.target.copy(center);
    this.camera.position
      .copy(center)
      .addScaledVector(backwards, (narrowness * (radius || 1)) / Math.sin((this.camera.fov * Math.PI) / 360));
    this.hasFramed = true;
    this.orbit.update();
  }

  /** Without clips, it goes back to the pose that clicks refer to. */
  play(model?: Model): void {
    this.mixer?.stopAllAction();
    this.mixer = model && new AnimationMixer(model.root);
    for (const clip of model?.clips ?? []) this.mixer?.clipAction(clip).play();
    this.draw();
  }

  /** From 0 to 1: so much of the width shows the scene before. */
  setWipe(share?: number): void {
    this.wipe = share;
    this.draw();
  }

  outline(all: Outline[]): void {
    if (all.length === 0 && this.outlines.children.length === 0) return;
    for (const old of [...this.outlines.children]) dispose(old);
    for (const { min, max, triangles } of all) {
      const geometry = new BufferGeometry().setAttribute("position", new Float32BufferAttribute(triangles, 3));
      const tint = new Mesh(
        geometry,
        new MeshBasicMaterial({
          color: ACCENT,
          opacity: 0.1,
          transparent: true,
          side: DoubleSide,
          depthWrite: false,
          polygonOffset: true,
          polygonOffsetFactor: -2,
          polygonOffsetUnits: -8,
        }),
      );
      tint.position.set(...min);
      this.outlines.add(tint, new Box3Helper(new Box3(new Vector3(...min), new Vector3(...max)), ACCENT));
    }
    this.draw();
  }

  rayAt(clientX: number, clientY: number): Raycaster {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    const caster = new Raycaster();
    caster.setFromCamera(
      new Vector2((2 * (clientX - left)) / width - 1, 1 - (2 * (clientY - top)) / height),
      this.camera,
    );
    return caster;
  }

  draw(): void {
    if (this.isDrawWanted) return;
    this.isDrawWanted = true;
    requestAnimationFrame((now) => {
      const seconds = Math.min(Math.max(now - this.lastDrawn, 0) / 1000, 0.5);
      this.lastDrawn = now;
      this.fly(seconds);
      this.isDrawWanted = false;
      this.mixer?.update(seconds);
      if (this.mixer) this.after.shadeAround(this.extent);
      this.render();
      this.retired.splice(0).forEach(dispose);
      this.onDrawn();
      if (this.mixer ?? this.heldKeys.size > 0) this.draw();
    });
  }

  private fly(seconds: number): void {
    if (this.heldKeys.size === 0) return;
    const right = new Vector3().setFromMatrixColumn(this.camera.matrix, 0);
    const ahead = new Vector3(0, 1, 0).cross(right);
    const step = new Vector3();
    for (const key of this.heldKeys) {
      const [sideways, up, forwards] = FLIGHT[key];
      step.addScaledVector(right, sideways).addScaledVector(ahead, forwards).y += up;
    }
    step.multiplyScalar(seconds * this.orbit.getDistance());
    this.camera.position.add(step);
    this.target.add(step);
    this.orbit.update();
  }

  private render(): void {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (width === 0 || height === 0) return;
    const ratio = Math.min(devicePixelRatio, 2);
    if (this.canvas.width !== Math.floor(width * ratio) || this.canvas.height !== Math.floor(height * ratio))
      this.renderer.setDrawingBufferSize(width, height, ratio);
    const reach = this.after.scene.fog ? 0 : this.camera.position.distanceTo(this.extent.center);
    this.camera.far = reach + 1.5 * this.extent.radius;
    this.camera.near = Math.max(this.orbit.getDistance() / 100, this.camera.far / 1e5);
    this.camera.aspect = width / height;
    this.camera.updateProjectionMatrix();
    const split = Math.round(width * (this.wipe ?? 0));
    this.renderer.setScissorTest(true);
    for (const [side, left, right] of [
      [this.before, 0, split],
      [this.after, split, width],
    ] as const) {
      if (left === right) continue;
      this.renderer.setScissor(left, 0, right - left, height);
      side.lightFor(this.camera);
      this.renderer.render(side.scene, this.camera);
    }
    this.renderer.setScissorTest(false);
  }
}
