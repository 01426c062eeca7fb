// Runs the command line, in Node or in Electron's utility process, and writes what it used to the file in USAGE.
import { writeFileSync } from 'node:fs';
import process from 'node:process';

// Without it, Commander takes the arguments for those of a packaged app.
process.defaultApp = true;
await import('../../out/main/signcue.js');
writeFileSync(process.env.USAGE, JSON.stringify({ ...process.resourceUsage(), wall: process.uptime() }));
process.exit();
