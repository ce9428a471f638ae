// Loading scenes, and freeing them.
import { type AnimationClip, Group, InstancedMesh, Light, type Material, Mesh, type Object3D, Texture } from "three";
import { MeshoptDecoder } from "three/addons/libs/meshopt_decoder.module.js";
import { DRACOLoader } from "three/addons/loaders/DRACOLoader.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

import { getBytes } from "../protocol";

export interface Model {
  root: Object3D;
  clips: AnimationClip[];
  triangles: number;
}

const loader = new GLTFLoader()
  .setDRACOLoader(new DRACOLoader().setDecoderPath("./"))
  .setMeshoptDecoder(MeshoptDecoder)
  // In place of three's own, which would refuse the whole file for want of a transcoder.
  .register(() => ({ name: "KHR_texture_basisu" }));

function materialsOf(mesh: Mesh): Material[] {
  return Array.isArray(mesh.material) ? mesh.material : [mesh.material];
}

function texturesOf(material: Material): Texture[] {
  return Object.values(material).filter((value) => value instanceof Texture);
}

export async function loadModel(address: string): Promise<Model> {
  const file = await loader.parseAsync(await getBytes(address), "");
  const model: Model = { root: file.scene ?? new Group(), clips: file.animations, triangles: 0 };
  model.root.traverse((node) => {
    // Each number of lamps needs shaders of its own, and a street has hundreds.
    if (node instanceof Light) node.layers.disableAll();
    if (!(node instanceof Mesh)) return;
    const mesh = node as Mesh;
    const corners = mesh.geometry.index?.count ?? mesh.geometry.getAttribute("position").count;
    model.triangles += (corners / 3) * (mesh instanceof InstancedMesh ? mesh.count : 1);
    mesh.receiveShadow = true;
    mesh.castShadow = materialsOf(mesh).every((material) => !material.transparent);
    for (const texture of materialsOf(mesh).flatMap(texturesOf)) texture.anisotropy = 4;
  });
  return model;
}

export function dispose(root: Object3D): void {
  root.removeFromParent();
  root.traverse((node) => {
    if (!("geometry" in node)) return;
    const mesh = node as Mesh;
    mesh.geometry.dispose();
    for (const material of materialsOf(mesh)) {
      for (const texture of texturesOf(material)) {
        texture.dispose();
        if (texture.image instanceof ImageBitmap) texture.image.close();
      }
      material.dispose();
    }
  });
}
