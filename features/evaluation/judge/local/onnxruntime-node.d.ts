// This release ships without the types that it names. Later ones fetch GPU libraries as they install, and fail offline.
declare module 'onnxruntime-node' {
  export * from 'onnxruntime-common';
}
