import { startChunkWorker } from '../chunks/chunk-worker';
import { trackPeopleInChunk } from './track-chunk';

startChunkWorker(trackPeopleInChunk);
