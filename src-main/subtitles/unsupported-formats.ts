import { getExtension } from '../../src-shared/subtitles';

/** Formats that Signcue cannot read. An extension decides only if no signature matches. */
const UNSUPPORTED_FORMATS: { name: string; signature?: RegExp; extensions?: string[] }[] = [
  { name: 'MacCaption MCC', signature: /^File Format=MacCaption_MCC/, extensions: ['mcc'] },
  { name: 'MicroDVD', signature: /^\{\d+\}\{\d*\}/ },
  { name: 'MPL2', signature: /^\[\d+\]\[\d*\]/ },
  { name: 'SubViewer', signature: /^\[INFORMATION\]/i },
  { name: 'LRC lyrics', signature: /^\[\d\d:\d\d\.\d\d+\]/m, extensions: ['lrc'] },
  { name: 'Spruce STL', signature: /^\d\d(?::\d\d){3} *,\s*\d\d(?::\d\d){3} *,/m },
  { name: 'Avid DS', signature: /^<begin subtitles>/m },
  { name: 'RealText', signature: /^<window\b/i, extensions: ['rt'] },
  { name: 'D-Cinema XML', signature: /<(?:\w+:)?(?:DCSubtitle|SubtitleReel)\b/ },
  { name: 'VobSub, which holds images', signature: /^# VobSub index file/, extensions: ['idx', 'sub'] },
  { name: 'Blu-ray PGS, which holds images', extensions: ['sup'] },
  { name: 'Screen PAC', extensions: ['pac', 'fpc'] },
  { name: 'Cavena 890', extensions: ['890'] },
  { name: 'Cheetah or Lambda CAP', extensions: ['cap'] },
];

/** Returns the name of the format of a file whose text begins with `head`, if it is a known one. */
export const findUnsupportedFormat = (head: string, fileName: string): string | undefined =>
  (
    UNSUPPORTED_FORMATS.find(({ signature }) => signature?.test(head)) ??
    UNSUPPORTED_FORMATS.find(({ extensions }) => extensions?.includes(getExtension(fileName)))
  )?.name;
