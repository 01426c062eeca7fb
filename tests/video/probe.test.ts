import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { checkFullyDecoded, probeVideo } from '../../src-main/video/probe';
import { getFixturePath, writeFixture } from '../subtitles/support';
import { toAllowedFileName } from '../support/files';
import { CLIP_FIXTURES, createVideo } from './support';

const PLAIN_VIDEO = getFixturePath('video/no-audio.mp4');

afterEach(() => vi.unstubAllEnvs());

test.each(CLIP_FIXTURES)('%s', async (name, { frames, display, firstFrameMs = 0, timecode }) => {
  const info = await probeVideo(getFixturePath('video', name));
  expect(info).toMatchObject({ width: display[0], height: display[1], firstFrameMs, timecode });
  expect(info).toMatchObject({ interlaced: name.includes('interlaced'), hasAudio: name.includes('with-sound') });
  // The last frame of the variable-rate clip has no duration.
  if (name === 'variable-rate.mp4') expect(info.durationMs).toBeGreaterThan(1900);
  else expect(info.durationMs).toBe(40 * frames);
});

test.each(['mp4', 'mkv', 'ts'])(
  'in %s the duration is that of the video stream, even with longer audio',
  async (extension) => {
    const video = createVideo(`long.${extension}`, '-f lavfi -i color=s=32x32:d=1 -f lavfi -i sine=d=9:r=16000');
    expect((await probeVideo(video)).durationMs).toBe(1000);
  },
);

test('a browser recording, which declares no duration, gets one', async () => {
  expect((await probeVideo(createVideo('live.mkv', '-c copy -live 1', '-i', PLAIN_VIDEO))).durationMs).toBe(2000);
});

test('cover art is not the video stream', async () => {
  const cover = '-f lavfi -i color=s=32x32:d=0.04 -c:v:0 png -disposition:v:0 attached_pic';
  const [inputs, options] = [cover.split(' ').slice(0, 4), cover.split(' ').slice(4).join(' ')];
  expect(
    await probeVideo(createVideo('film.mp4', `-map 0 -map 1 ${options}`, ...inputs, '-i', PLAIN_VIDEO)),
  ).toMatchObject({
    width: 160,
  });
  const song = createVideo('song.m4a', `-map 0 -map 1 ${options}`, ...inputs, '-f', 'lavfi', '-i', 'sine=d=1');
  await expect(probeVideo(song)).rejects.toThrow('song.m4a has no picture');
});

test.each(['-i.mp4', 'concat:a|b.mp4', `it's "é" 100%d [1].mp4`].map(toAllowedFileName))(
  'a video named %s opens',
  async (name) => {
    expect((await probeVideo(writeFixture(name, readFileSync(PLAIN_VIDEO)))).durationMs).toBe(2000);
  },
);

test.each(['index-first.mp4', 'index-last.mp4', 'cut.mkv', 'cut.avi', 'cut.mxf'])(
  'half of %s is rejected',
  async (name) => {
    const content = readFileSync(
      createVideo(
        name,
        `-f lavfi -i testsrc2=s=64x64:d=8 -g 25${name.includes('first') ? ' -movflags faststart' : ''}`,
      ),
    );
    await expect(probeVideo(writeFixture(name, content.subarray(0, content.length / 2)))).rejects.toThrow(
      `${name} is cut short`,
    );
  },
);

test.each(['stream.ts', 'stream.m2ts'])('%s is rejected unless it ends on a packet boundary', async (name) => {
  const content = readFileSync(createVideo(name, '-f lavfi -i testsrc2=s=64x64:d=8 -g 25'));
  const probeContent = (bytes) => probeVideo(writeFixture(name, bytes));
  const recordedBytes = name.endsWith('m2ts') ? 192 * 100 : 188 * 100;
  expect((await probeContent(content.subarray(0, recordedBytes))).durationMs).toBeLessThan(7000);
  const preallocated = Buffer.from(content).fill(0, recordedBytes);
  for (const bytes of [content.subarray(0, recordedBytes + 100), preallocated])
    await expect(probeContent(bytes)).rejects.toThrow(`${name} is cut short`);
});

test('decoding that stops early is an error', () => {
  expect(() => checkFullyDecoded('a.mp4', { durationMs: 60_000 }, 20_000)).toThrow('only 20 of its 60 seconds');
  expect(() => checkFullyDecoded('a.mp4', { durationMs: 60_000 }, 59_960)).not.toThrow();
});

test('a playlist with a video extension opens neither another file nor a server', async () => {
  let requests = 0;
  const server = createServer((_, response) => response.end(`${++requests}`));
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  const directory = dirname(
    writeFixture('other.ts', readFileSync(getFixturePath('video/mpeg2-interlaced-late-start.m2t'))),
  );
  const createPlaylist = (target) => `#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\n${target}\n#EXT-X-ENDLIST\n`;
  const playlists = {
    'concat.mp4': 'ffconcat version 1.0\nfile other.ts\n',
    'local.m3u8': createPlaylist('other.ts'),
    'remote.m3u8': createPlaylist(`http://127.0.0.1:${server.address().port}/a.ts`),
  };
  for (const [name, text] of Object.entries(playlists)) {
    writeFileSync(join(directory, name), text);
    await expect(probeVideo(join(directory, name))).rejects.toThrow(`${name} is not a video`);
  }
  server.close();
  expect(requests).toBe(0);
});

test('a missing video, an empty one and a missing ffmpeg are reported', async () => {
  await expect(probeVideo('gone.mp4')).rejects.toThrow('Cannot read gone.mp4: there is no such file.');
  await expect(probeVideo(writeFixture('empty.mp4', ''))).rejects.toThrow('empty.mp4 is empty.');
  vi.stubEnv('SIGNCUE_FFMPEG', writeFixture('gone', '') + '.exe');
  await expect(probeVideo(PLAIN_VIDEO)).rejects.toThrow('ffmpeg could not be started');
});
