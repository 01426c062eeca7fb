// Short videos that are hard to blur, composed from the shared ones.
import { getSharedPath } from '../support/files';

const SOURCES = {
  asl: { path: 'data/episodes/asl-01.mp4', body: 'crop=400:400:260:80' },
  lsn: { path: 'data/episodes/lsn-01.mp4', body: 'crop=320:320:80:48' },
  lsu: { path: 'data/unlabelled/lsu-01.mp4', body: 'crop=360:360:160:0' },
};

const getClipArgs = (name, startSeconds) => ['-ss', `${startSeconds}`, '-i', getSharedPath(SOURCES[name].path)];

/** Overlays people on a backdrop. Each is [source, start in seconds, size, position, extra filters]. */
function composeScene(backdrop, people) {
  const graph = people.flatMap(([name, , size, position, filters = 'null'], i) => [
    `[${i + 1}]${SOURCES[name].body},scale=${size}:${size},${filters}[person${i}]`,
    `[${i === 0 ? '0' : `with${i - 1}`}][person${i}]overlay=${position}[with${i}]`,
  ]);
  const inputs = [...backdrop, ...people.flatMap(([name, startSeconds]) => getClipArgs(name, startSeconds))];
  return [...inputs, '-filter_complex', graph.join(';'), '-map', `[with${people.length - 1}]`];
}

const getLavfiArgs = (source) => ['-f', 'lavfi', '-i', source];
const getEnableFilter = (first, last) => `enable='between(n,${first},${last})'`;

/** The duration and ffmpeg input arguments of each scene. */
export const BLUR_SCENES = {
  'asl-01': { seconds: 20, args: getClipArgs('asl', 15) },
  'lsn-01': { seconds: 30, args: getClipArgs('lsn', 15) },
  'lsu-01': { seconds: 30, args: getClipArgs('lsu', 0) },
  broadcast: { seconds: 6, args: ['-ss', '42', '-i', getSharedPath('data/broadcast/lsp-01.mp4')] },
  inset: {
    seconds: 6,
    args: composeScene(getLavfiArgs('testsrc2=1280x720:r=25'), [
      ['lsu', 20, 720, '100:0'],
      ['asl', 40, 240, '1000:440'],
    ]),
  },
  crowd: {
    seconds: 4,
    args: composeScene(getLavfiArgs('color=0x665544:1920x1080:r=25,noise=alls=6:allf=t'), [
      ['lsn', 60, 800, '500:280'],
      ['asl', 60, 420, '1400:600', 'hflip'],
      ['lsu', 30, 240, '100:700', 'hue=s=0'],
      ['asl', 80, 170, "'100+n*4':80"],
      ['lsn', 90, 130, '1100:60', 'lutyuv=y=16+(val-16)*0.35,hue=s=0.5'],
      ['lsu', 45, 110, '1700:200'],
    ]),
  },
  glimpses: {
    seconds: 8,
    args: composeScene(getLavfiArgs('testsrc2=854x480:r=25'), [
      ['lsn', 30, 200, `20:20:${getEnableFilter(0, 0)}`],
      ['lsu', 10, 480, `200:0:${getEnableFilter(10, 45)}`],
      ['asl', 30, 160, `400:300:${getEnableFilter(23, 23)}`],
      ['asl', 50, 130, `20:200:${getEnableFilter(33, 34)}`],
      ['lsn', 50, 854, `0:-100:${getEnableFilter(46, 48)}`],
      ['lsn', 70, 300, '500:100', 'format=yuva420p,fade=in:55:20:alpha=1,fade=out:85:20:alpha=1'],
      ['lsu', 40, 360, `'(n-130)*7-200':100:${getEnableFilter(110, 150)}`],
      ['asl', 70, 400, `'-200+(n-150)*26':-60:${getEnableFilter(140, 190)}`],
      ['lsu', 50, 240, `600:220:${getEnableFilter(199, 199)}`],
    ]),
  },
};
