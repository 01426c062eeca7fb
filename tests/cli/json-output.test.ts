// The snapshots are the output that scripts depend on. A failure here after a rename is fixed in the mapper.
import { expect, test } from 'vitest';
import * as mappers from '../../src-main/cli/json-output';
import { formatCsvReport, formatJsonReport } from '../../src-main/jobs/batch/report';
import { writeCsv, writeJson } from '../../src-main/subtitles/tables';
import type { BatchRow } from '../../src-shared/batch';
import type { ModelInfo } from '../../src-shared/models';
import type { TextCue } from '../../src-shared/subtitles';

const CUES: TextCue[] = [{ start: 1, end: 2, text: 'Hello' }];
const MODEL: ModelInfo = {
  name: 'tiny',
  terms: 'MIT',
  languages: ['ASL'],
  sources: ['sample'],
  score: 'BLEU 1',
  caution: 'untested',
  parts: ['text'],
  fault: 'damaged',
  origin: 'library',
  path: 'tiny.signcue-model',
  bytes: 3,
  download: { urls: ['url'], isExact: true, downloadedBytes: 2 },
  kind: 'text',
  aligns: false,
  inUse: true,
};
const BATCH_ROWS: BatchRow[] = [
  { name: 'a.mp4', step: 'align', status: 'failed', track: 1, reason: 'No cues.', hint: 'Add some.' },
  {
    name: 'b.mp4',
    step: 'align',
    status: 'unchanged',
    subtitles: 'b.srt',
    output: 'b.signed.srt',
    checking: {
      cues: 9,
      doubtful: 3,
      worst: { number: 2, start: 1500, text: 'Hi', confidence: 0.25 },
      warnings: ['w'],
    },
  },
];

test('align', () => {
  const json = mappers.toAlignJson(
    {
      predictions: [{ start: 3, end: 4, confidence: 0.5 }],
      lagMs: 5,
      lowConfidenceCount: 6,
      device: 'CPU',
      terms: 'MIT',
      warnings: [],
    },
    CUES,
    'out.srt',
    'best',
  );
  expect(JSON.stringify(json)).toMatchInlineSnapshot(
    `"{"output":"out.srt","method":"best","device":"CPU","lagMs":5,"doubtful":6,"mismatch":false,"cues":[{"start":3,"end":4,"confidence":0.5,"text":"Hello","prior":{"start":1,"end":2}}]}"`,
  );
});

test('translate', () => {
  const json = mappers.toTranslateJson(
    {
      cues: [
        {
          start: 1,
          end: 2,
          text: 'Hi',
          confidence: 0.5,
          doubtful: true,
          alternatives: ['Hey'],
          hints: ['hello'],
          resting: false,
          existing: 'Hello',
        },
      ],
      lowConfidenceCount: 3,
      device: 'CPU',
      terms: [],
      warnings: [],
    },
    'out.srt',
  );
  expect(JSON.stringify(json)).toMatchInlineSnapshot(
    `"{"output":"out.srt","translator":null,"device":"CPU","doubtful":3,"cues":[{"start":1,"end":2,"text":"Hi","confidence":0.5,"doubtful":true,"alternatives":["Hey"],"hints":["hello"],"resting":false,"existing":"Hello"}]}"`,
  );
});

test('spot', () => {
  const json = mappers.toSpottedWordJson({ word: 'book', start: 1, end: 2, score: 0.5 });
  expect(JSON.stringify(json)).toMatchInlineSnapshot(`"{"word":"book","start":1,"end":2,"score":0.5}"`);
});

test('blur', () => {
  const json = mappers.toBlurJson({
    output: 'out.mp4',
    faces: 1,
    unblurredIntervals: [{ start: 1, end: 2 }],
    reviewIntervals: [{ start: 3, end: 4, reason: 'lost' }],
    warnings: ['w'],
    device: 'CPU',
  });
  expect(JSON.stringify(json)).toMatchInlineSnapshot(
    `"{"output":"out.mp4","faces":1,"spared":[{"start":1,"end":2}],"doubts":[{"start":3,"end":4,"reason":"lost"}],"warnings":["w"],"device":"CPU"}"`,
  );
});

test('consent', () => {
  const json = mappers.toConsentJson({ video: 'a.mp4', consented: true });
  expect(JSON.stringify(json)).toMatchInlineSnapshot(`"{"video":"a.mp4","consented":true}"`);
});

test('convert', () => {
  const json = mappers.toConvertJson({
    output: 'out.vtt',
    cues: 1,
    format: 'srt',
    encoding: 'utf-8',
    isBlurred: false,
    warnings: ['w'],
  });
  expect(JSON.stringify(json)).toMatchInlineSnapshot(
    `"{"output":"out.vtt","cues":1,"format":"srt","encoding":"utf-8","blurred":false,"warnings":["w"]}"`,
  );
});

test('convert to CSV and JSON', () => {
  expect(writeCsv(CUES)).toBe('\ufeffstart,end,text\n1,2,Hello\n');
  expect(writeJson(CUES).replaceAll(/\s/g, '')).toBe('[{"start":1,"end":2,"text":"Hello"}]');
});

test('eval', () => {
  const json = mappers.toTimingScoreJson({
    cues: 1,
    frameAcc: 2,
    f1At10: 3,
    f1At25: 4,
    f1At50: 5,
    withinTolerancePercent: 6,
    medianEdgeErrorMs: 7,
    missed: [8],
  });
  expect(JSON.stringify(json)).toMatchInlineSnapshot(
    `"{"cues":1,"frameAcc":2,"f1At10":3,"f1At25":4,"f1At50":5,"untouched":6,"medianEdgeErrorMs":7,"missed":[8]}"`,
  );
});

test('eval --text', () => {
  const json = mappers.toTextScoreJson({ pairs: 1, pairing: 'in order', bleu: 2, chrf: 3, rougeL: 4 });
  expect(JSON.stringify(json)).toMatchInlineSnapshot(`"{"pairs":1,"pairing":"in order","bleu":2,"chrf":3,"rougeL":4}"`);
});

test('cache', () => {
  const json = mappers.toCacheJson({
    path: 'cache',
    kinds: [{ kind: 'faces', description: 'Boxes', path: 'cache/faces', files: 1, bytes: 2 }],
  });
  expect(JSON.stringify(json)).toMatchInlineSnapshot(
    `"{"path":"cache","kinds":[{"kind":"faces","holds":"Boxes","path":"cache/faces","files":1,"bytes":2}]}"`,
  );
});

test('models', () => {
  expect(JSON.stringify(mappers.toModelJson(MODEL))).toMatchInlineSnapshot(
    `"{"name":"tiny","terms":"MIT","restricted":false,"languages":["ASL"],"sources":["sample"],"score":"BLEU 1","caution":"untested","parts":["text"],"fault":"damaged","origin":"library","path":"tiny.signcue-model","bytes":3,"download":{"urls":["url"],"isExact":true,"bytesAtHand":2},"kind":"text","aligns":false,"inUse":true}"`,
  );
  expect(JSON.stringify(mappers.toRemovedModelJson('tiny'))).toMatchInlineSnapshot(`"{"removed":"tiny"}"`);
  expect(JSON.stringify(mappers.toActiveModelJson('tiny'))).toMatchInlineSnapshot(`"{"inUse":"tiny"}"`);
});

test('doctor', () => {
  const json = mappers.toDoctorJson({
    ffmpeg: { path: 'ffmpeg', version: '7' },
    device: 'CPU',
    providers: [{ provider: 'cuda', usable: false, reason: 'r' }],
    model: 'default',
    translator: 'tiny',
    models: [MODEL],
    cache: 'cache',
    data: 'data',
    errors: ['f'],
  });
  expect(JSON.stringify(json).replace(JSON.stringify(mappers.toModelJson(MODEL)), 'MODEL')).toMatchInlineSnapshot(
    `"{"ffmpeg":{"path":"ffmpeg","version":"7"},"device":"CPU","providers":[{"provider":"cuda","usable":false,"reason":"r"}],"model":"default","translator":"tiny","models":[MODEL],"cache":"cache","data":"data","faults":["f"]}"`,
  );
});

test('train align', () => {
  const json = mappers.toTrainAlignJson({ videos: 1, cues: 2, groundTruthCues: 3, stages: ['s'] }, 'out');
  expect(JSON.stringify(json)).toMatchInlineSnapshot(
    `"{"output":"out","videos":1,"cues":2,"trueCues":3,"stages":["s"]}"`,
  );
});

test('train translate', () => {
  const json = mappers.toTrainTranslateJson(
    { videos: 1, captions: 2, aligned: 3, validation: { captions: 4, chrf: 5, bleu: 6 } },
    'out',
  );
  expect(JSON.stringify(json)).toMatchInlineSnapshot(
    `"{"output":"out","videos":1,"captions":2,"aligned":3,"validation":{"captions":4,"chrf":5,"bleu":6}}"`,
  );
});

test('train pretrain', () => {
  const json = mappers.toPretrainJson(
    { previewPath: 'out.png', videos: 1, clips: 2, captions: 3, stages: [{ name: 's' }], warnings: ['w'] },
    'out',
  );
  expect(JSON.stringify(json)).toMatchInlineSnapshot(
    `"{"output":"out","picture":"out.png","videos":1,"clips":2,"captions":3,"stages":["s"],"warnings":["w"]}"`,
  );
});

test('train personal', () => {
  const json = mappers.toTrainPersonalJson({
    before: { f1: 1, withinTolerancePercent: 2, medianEdgeMs: 3, meanIou: 4 },
    after: { f1: 5, withinTolerancePercent: 6, medianEdgeMs: 7, meanIou: 8 },
    cuesTrained: 9,
    cuesTested: 10,
    adopted: true,
    model: 'personal-1',
  });
  expect(JSON.stringify(json)).toMatchInlineSnapshot(
    `"{"before":{"f1":1,"noTouch":2,"medianEdgeMs":3,"overlap":4},"after":{"f1":5,"noTouch":6,"medianEdgeMs":7,"overlap":8},"cuesTrained":9,"cuesTested":10,"adopted":true,"model":"personal-1"}"`,
  );
});

test('batch', () => {
  expect(JSON.stringify(JSON.parse(formatJsonReport(BATCH_ROWS)))).toMatchInlineSnapshot(
    `"[{"name":"a.mp4","step":"align","status":"failed","track":1,"reason":"No cues.","hint":"Add some."},{"name":"b.mp4","step":"align","status":"unchanged","subtitles":"b.srt","output":"b.signed.srt","checking":{"cues":9,"doubtful":3,"worst":{"number":2,"start":1500,"text":"Hi","confidence":0.25},"warnings":["w"]}}]"`,
  );
  expect(formatCsvReport(BATCH_ROWS).split('\n')).toEqual([
    '\ufeffname,status,cues,doubtful,worst_cue,worst_start,worst_confidence,worst_text,subtitles,output,notes,step',
    'a.mp4,failed,,,,,,,its track 1,,No cues.,align',
    'b.mp4,unchanged,9,3,2,00:00:01.500,0.25,Hi,b.srt,b.signed.srt,w,align',
    '',
  ]);
});
