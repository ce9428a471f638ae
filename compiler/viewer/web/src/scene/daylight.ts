// A scene under a sky, with a sun whose shadows are drawn only when something has changed.
import {
  type Camera,
  CanvasTexture,
  DirectionalLight,
  EquirectangularReflectionMapping,
  Group,
  Scene,
  type Sphere,
  SRGBColorSpace,
  Vector3,
} from "three";

const TOWARDS_SUN = new Vector3(0.42, 0.68, -0.6).normalize();

function gradient(height: number, stops: [number, string][]): CanvasTexture {
  const canvas = Object.assign(document.createElement("canvas"), { width: 2 * height, height });
  const pen = canvas.getContext("2d") as CanvasRenderingContext2D;
  const fill = pen.createLinearGradient(0, 0, 0, height);
  for (const [place, color] of stops) fill.addColorStop(place, color);
  pen.fillStyle = fill;
  pen.fillRect(0, 0, canvas.width, height);
  const texture = new CanvasTexture(canvas);
  texture.colorSpace = SRGBColorSpace;
  return texture;
}

export const HORIZON = "#bcc8d4";
const backdrop = gradient(256, [
  [0, "#7d9dc2"],
  [0.55, HORIZON],
  [1, "#a7b0ba"],
]);
const sky = gradient(32, [
  [0, "#c3d6f0"],
  [0.48, "#f2f2f0"],
  [0.54, "#aaa79f"],
  [1, "#8d8a82"],
]);
sky.mapping = EquirectangularReflectionMapping;

export class Daylight {
  readonly scene = new Scene();
  readonly content = new Group();
  private readonly sun = new DirectionalLight("#fff3e0", 2.2);
  /** It casts no shadow, and so lights a room and the side that the sun does not reach. */
  private readonly lamp = new DirectionalLight("#ffffff", 1);

  constructor() {
    this.scene.background = backdrop;
    this.scene.environment = sky;
    this.scene.environmentIntensity = 0.62;
    this.sun.castShadow = true;
    this.sun.shadow.mapSize.setScalar(2048);
    this.sun.shadow.autoUpdate = false;
    this.scene.add(this.sun, this.sun.target, this.lamp, this.content);
  }

  /** From above the viewer's left shoulder. */
  lightFor(camera: Camera): void {
    this.lamp.position.set(-0.45, 0.3, 0.85).applyQuaternion(camera.quaternion);
  }

  shadeAround({ center, radius }: Sphere): void {
    const { shadow } = this.sun;
    this.sun.target.position.copy(center);
    this.sun.position.copy(center).addScaledVector(TOWARDS_SUN, 2 * radius);
    Object.assign(shadow.camera, {
      left: -radius,
      right: radius,
      top: radius,
      bottom: -radius,
      near: radius / 2,
      far: 3.5 * radius,
    });
    shadow.camera.updateProjectionMatrix();
    shadow.normalBias = radius / 500;
    shadow.needsUpdate = true;
  }
}
