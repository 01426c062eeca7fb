import { startChunkWorker } from '../chunks/chunk-worker';
import { trackFacesInChunk } from './track-chunk';

startChunkWorker(trackFacesInChunk);
