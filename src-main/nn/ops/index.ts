export { DYNAMIC, getLastDim, addOnnxOp, stopGradient, type GraphTensor } from '../graph-tensor';
export * from './arithmetic';
export * from './losses';
export * from './matrices';
export * from './reductions';
export * from './shape';
