export const BRIDGE_CHANNEL = 'signcue-bridge';
export const DROP_CHANNEL = 'signcue-drop';
