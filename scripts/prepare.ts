// Adds what the npm package and the desktop app need to the build in out/.
import { writeFileSync } from 'node:fs';
import { getBuildPath } from '../src-main/store/paths';
import { createThirdPartyNotices } from './notices';
import { copyOnnxRuntime } from './onnx-runtime';

copyOnnxRuntime(getBuildPath());
writeFileSync(getBuildPath('THIRD-PARTY-NOTICES.txt'), createThirdPartyNotices());
