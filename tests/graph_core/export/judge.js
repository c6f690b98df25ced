// Reads [{file, times}] as JSON on standard input, and prints what Khronos's validator and three.js make of each file.
import { readFileSync } from "node:fs";
import validator from "gltf-validator";
import * as THREE from "three";
import { BVHLoader } from "three/addons/loaders/BVHLoader.js";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";

const VERTICES_A_MESH = 40;

async function readGlb(bytes) {
  const report = await validator.validateBytes(new Uint8Array(bytes));
  // Node can't decode pictures; the validator has checked them.
  const loader = new GLTFLoader().register(() => ({ name: "blank", loadTexture: async () => new THREE.Texture() }));
  const gltf = await loader.parseAsync(new Uint8Array(bytes).buffer, "");
  const nodes = await gltf.parser.getDependencies("node");
  return {
    issues: report.issues.messages.filter((issue) => issue.severity <= 1),
    root: gltf.scene,
    clips: gltf.animations,
    nodes: nodes.map((node, index) => [gltf.parser.json.nodes[index].name, node]),
  };
}

function readBvh(bytes) {
  const { skeleton, clip } = new BVHLoader().parse(bytes.toString());
  // Its mixer can't look up a name that holds a colon or a space, so joints go by their place in the file.
  const joints = skeleton.bones.filter((bone) => bone.name !== "ENDSITE");
  clip.tracks.forEach((track, index) => (track.name = `${joints[index >> 1].uuid}.${track.name.split(".").at(-1)}`));
  return { issues: [], root: joints[0], clips: [clip], nodes: joints.map((bone, index) => [index, bone]) };
}

function vertices(mesh) {
  const stride = Math.ceil(mesh.geometry.attributes.position.count / VERTICES_A_MESH);
  const points = [];
  for (let index = 0; index < mesh.geometry.attributes.position.count; index += stride) {
    points.push(mesh.localToWorld(mesh.getVertexPosition(index, new THREE.Vector3())).toArray());
  }
  return points;
}

function play({ root, nodes }, clip, times) {
  const mixer = new THREE.AnimationMixer(root);
  const action = mixer.clipAction(clip).setLoop(THREE.LoopOnce);
  action.clampWhenFinished = true;
  const frames = times.map((time) => {
    action.reset().play();
    mixer.setTime(time);
    root.updateMatrixWorld(true);
    return {
      joints: Object.fromEntries(nodes.map(([name, node]) => [name, node.matrixWorld.elements.slice(12, 15)])),
      meshes: nodes.filter(([, node]) => node.isMesh).map(([, node]) => vertices(node)),
    };
  });
  mixer.stopAllAction();
  return frames;
}

const verdicts = [];
for (const { file, times } of JSON.parse(readFileSync(0, "utf8"))) {
  const read = await (file.endsWith(".bvh") ? readBvh : readGlb)(readFileSync(file));
  const clips = read.clips.map((clip) => ({ name: clip.name, frames: play(read, clip, times) }));
  verdicts.push({ issues: read.issues, clips });
}
process.stdout.write(JSON.stringify(verdicts));
