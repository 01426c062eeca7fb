export const DEVICE_OPTIONS = ['auto', 'cpu', 'gpu'] as const;

export type DeviceOption = (typeof DEVICE_OPTIONS)[number];
