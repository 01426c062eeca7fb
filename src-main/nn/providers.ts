export const GPU_PROVIDERS = ['cuda', 'dml', 'coreml', 'webgpu'] as const;

export type GpuProvider = (typeof GPU_PROVIDERS)[number];

export type ExecutionProvider = 'cpu' | GpuProvider;

export const GPU_PROVIDER_NAMES: Record<GpuProvider, string> = {
  cuda: 'CUDA',
  dml: 'DirectML',
  coreml: 'Core ML',
  webgpu: 'WebGPU',
};
