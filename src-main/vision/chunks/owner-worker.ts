// The thread of a NetworkOwner that serves all chunk workers. It receives one port for each client.
import { parentPort, workerData, type MessagePort } from 'node:worker_threads';
import { NetworkOwner, type NetworkOwnerOptions } from './network-owner';
import { createPortRpc } from './port-rpc';

const owner = new NetworkOwner(workerData as NetworkOwnerOptions);

parentPort?.on('message', (port: MessagePort) => {
  const client = owner.connect();
  createPortRpc(port, client);
  port.on('close', client.close);
});
