"""glTF 2.0 files: .gltf, .glb and .vrm."""
