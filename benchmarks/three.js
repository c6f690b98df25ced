// The workload in three.js. Reads the job from the file it is given, then answers one request a line.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { AnimationClip, AnimationMixer, Bone, Group, QuaternionKeyframeTrack, VectorKeyframeTrack } from "three";

const job = JSON.parse(readFileSync(process.argv[2], "utf8"));

const clips = job.clips.map(({ times, tracks }, index) => {
  const keyed = tracks.map(({ joint, property, values }) => {
    const Track = property === "quaternion" ? QuaternionKeyframeTrack : VectorKeyframeTrack;
    return new Track(`joint${joint}.${property}`, times, values);
  });
  return new AnimationClip(`clip${index}`, times.at(-1), keyed).optimize();
});

const characters = job.cast.map(({ headStart, weights }) => {
  const root = new Group();
  const bones = job.parents.map(() => new Bone());
  bones.forEach((bone, joint) => {
    bone.name = `joint${joint}`;
    bone.position.fromArray(job.still.position[joint]);
    bone.quaternion.fromArray(job.still.quaternion[joint]);
    (bones[job.parents[joint]] ?? root).add(bone);
  });
  const mixer = new AnimationMixer(root);
  clips.forEach((clip, index) => mixer.clipAction(clip).setEffectiveWeight(weights[index]).play());
  mixer.update(headStart);
  return { root, bones, mixer };
});

function advance(ticks) {
  const [cpuBefore, wallBefore] = [process.cpuUsage(), performance.now()];
  for (let tick = 0; tick < ticks; tick++) {
    for (const { root, mixer } of characters) {
      mixer.update(job.tick);
      root.updateMatrixWorld();
    }
  }
  const { user, system } = process.cpuUsage(cpuBefore);
  return Math.min((user + system) / 1e6, (performance.now() - wallBefore) / 1e3);
}

const poses = () => characters.map(({ bones }) => bones.map((bone) => bone.matrixWorld.elements.slice(12, 15)));

for await (const request of createInterface({ input: process.stdin })) {
  console.log(JSON.stringify(request === "poses" ? poses() : advance(Number(request))));
}
