import type { ModelCard } from '../../src-shared/models';
import type { RemoteFile } from '../store/download';

export const BERT_MODEL_NAME = 'google-bert/bert-base-uncased';

/** A published model. Its downloaded files are imported like local ones. */
export interface CatalogueEntry {
  card: ModelCard;
  /** The weights come last, so that an unreachable host fails before the largest download. */
  files: RemoteFile[];
  parts: string[];
}

const getHubUrl = (repository: string, name: string, revision = 'main') =>
  `https://huggingface.co/${repository}/resolve/${revision}/${name}`;

/** Tokenisers and pose networks that published checkpoints require. */
export const AUXILIARY_FILES = {
  mt5Tokeniser: {
    url: getHubUrl('google/mt5-base', 'spiece.model', '2eb15465c5dd7f72a8f7984306ad05ebc3dd1e1f'),
    bytes: 4_309_802,
    sha256: 'ef78f86560d809067d12bac6c09f19a462cb3af3f54d2b8acbba26e1433125d6',
  },
  t5Tokeniser: {
    url: getHubUrl('google/flan-t5-small', 'spiece.model'),
    bytes: 791_656,
    sha256: 'd60acb128cf7b7f2536e8f38a5b18a05535c9e14c7a355904270e15b0945ea86',
  },
  wordPieces: {
    url: getHubUrl(BERT_MODEL_NAME, 'vocab.txt'),
    bytes: 231_508,
    sha256: '07eced375cec144d27c900241f3e339478dec958f92fddbc551f295c992038a3',
  },
  detector: {
    url: 'https://download.openmmlab.com/mmpose/v1/projects/rtmposev1/onnx_sdk/yolox_tiny_8xb8-300e_humanart-6f3252f9.zip',
    bytes: 18_887_737,
    sha256: '36e09ca555916253fa1b5d51bec01e48e98e1f0af966c51ce3e844d8c8fc4cfc',
  },
  pose: {
    url: 'https://download.openmmlab.com/mmpose/v1/projects/rtmw/onnx_sdk/rtmw-dw-l-m_simcc-cocktail14_270e-256x192_20231122.zip',
    bytes: 120_002_068,
    sha256: 'a6d08a575c9d8b8da7ce6c13e1c7341047fca35594a6d35de04b739eba51139c',
  },
  voiceDetector: {
    url: getHubUrl(
      'onnx-community/pyannote-segmentation-3.0',
      'onnx/model.onnx',
      '733a93b6473d019a773298e08cefa686894b1854',
    ),
    bytes: 5_986_908,
    sha256: '057ee564753071c0b09b5b611648b50ac188d50846bff5f01e9f7bbf1591ea25',
  },
} satisfies Record<string, RemoteFile>;

export const NON_COMMERCIAL_TERMS = 'CC BY-NC 4.0: not for commercial use, and give credit.';
export const UNTESTED_WEIGHTS_CAUTION =
  'The real weights were never run in Signcue, only made-up ones of the same layout.';

const APACHE_TERMS = 'Apache License 2.0.';

const createUniSignEntry = (
  dataset: string,
  bleu: number,
  description: string,
  file: Omit<RemoteFile, 'url'>,
): CatalogueEntry => ({
  card: {
    name: `uni-sign-${dataset.toLowerCase()}`,
    terms: NON_COMMERCIAL_TERMS,
    languages: ['ASL'],
    sources: [
      `Uni-Sign, pose only (Li et al., 2025): ASL to English, tuned on ${dataset} (${description})`,
      "Google's mT5, and OpenMMLab's YOLOX and RTMW (Apache License 2.0)",
    ],
    score: `BLEU ${bleu} of 100 on ${dataset}: rough drafts, often wrong`,
    caution: UNTESTED_WEIGHTS_CAUTION,
  },
  files: [
    AUXILIARY_FILES.mt5Tokeniser,
    AUXILIARY_FILES.detector,
    AUXILIARY_FILES.pose,
    {
      ...file,
      url: getHubUrl(
        'ZechengLi19/Uni-Sign',
        `${dataset.toLowerCase()}_pose_only_slt.pth`,
        'eab251b7fe7e8521afc0e67be98add670ea40a0d',
      ),
    },
  ],
  parts: ['unisign', 'text'],
});

const createFlanT5Entry = (size: string, description: string, file: Omit<RemoteFile, 'url'>): CatalogueEntry => ({
  card: {
    name: `google/flan-t5-${size}`,
    terms: APACHE_TERMS,
    languages: [],
    sources: [`Flan-T5 ${size} (Chung et al., 2022): an English text model to train a translator from, ${description}`],
  },
  files: [AUXILIARY_FILES.t5Tokeniser, { ...file, url: getHubUrl(`google/flan-t5-${size}`, 'model.safetensors') }],
  parts: ['text'],
});

/** `files` gives the size and SHA-256 of each file, by its name in the repository. */
function createWhisperEntry(
  size: string,
  { license, score, revision }: Record<'license' | 'score' | 'revision', string>,
  files: Record<string, [bytes: number, sha256: string]>,
): CatalogueEntry {
  const hubFiles = Object.entries(files).map(([name, [bytes, sha256]]) => ({
    url: getHubUrl(`openai/whisper-${size}`, name, revision),
    bytes,
    sha256,
  }));
  return {
    card: {
      name: `whisper-${size}`,
      terms: `Free for any use, also paid work. Whisper: ${license}. Its voice detector: MIT License.`,
      languages: [],
      sources: [
        `OpenAI's Whisper ${size} (Radford et al., 2022): speech to text in about 100 spoken languages`,
        "pyannote's segmentation 3.0 (Plaquet and Bredin, 2023), which finds the speech",
      ],
      score,
    },
    files: [AUXILIARY_FILES.voiceDetector, ...hubFiles],
    parts: ['whisper'],
  };
}

const WHISPER_TOKENISER: [number, string] = [
  2_480_466,
  '27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566',
];

export const MODEL_CATALOGUE: CatalogueEntry[] = [
  createWhisperEntry(
    'base',
    {
      license: 'Apache License 2.0',
      score: 'Fastest, with the most wrong words',
      revision: 'e37978b90ca9030d5170a5c07aadb050351a65bb',
    },
    {
      'generation_config.json': [3807, '444b3f636d2fff89dd9ecf549e2a085b61f7ff0fa0246d4628bac6a3b8cc9ba4'],
      'tokenizer.json': WHISPER_TOKENISER,
      'model.safetensors': [290_403_936, '07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b'],
    },
  ),
  createWhisperEntry(
    'small',
    {
      license: 'Apache License 2.0',
      score: 'Balanced: fewer wrong words, and fast enough for a laptop',
      revision: '973afd24965f72e36ca33b3055d56a652f456b4d',
    },
    {
      'generation_config.json': [3868, '71565b8ef50d0bf7a1193ed4bbed195b94e70c18894d81bba2f1233dcec3ab53'],
      'tokenizer.json': WHISPER_TOKENISER,
      'model.safetensors': [966_995_080, '1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b'],
    },
  ),
  createWhisperEntry(
    'large-v3-turbo',
    {
      license: 'MIT License',
      score: 'Slowest, with the fewest wrong words. It cannot translate',
      revision: '41f01f3fe87f28c78e2fbf8b568835947dd65ed9',
    },
    {
      'generation_config.json': [3772, 'cce11bfe3aaa6ae9e072ea2637caaec8795e68d9b67e655a5af16ee509681a4c'],
      'tokenizer.json': [2_710_337, '297b13372ac43916285644fb9687add3cc62ee2a1adb60da3dc25cc94c1871fd'],
      'model.safetensors': [1_617_824_864, '542566a422ae4f3fd23f1ba11add198fca01bbf82e66e6a2857b3f608b1eb9d1'],
    },
  ),
  createUniSignEntry('How2Sign', 14.5, 'how-to talks, signed in a studio', {
    bytes: 1_186_925_007,
    sha256: '1bfd5f3312f04e4736f0a52f4ef9535916e6de9676a2a0d00c708748683fb00d',
  }),
  createUniSignEntry('OpenASL', 22.6, 'news and video blogs', {
    bytes: 1_186_924_838,
    sha256: 'f836ea66bc837bbe6ed717a4b9bece87875f03ef96d4bf1092ca3dd767982798',
  }),
  createFlanT5Entry('small', 'on a CPU', {
    bytes: 307_867_048,
    sha256: '495fa51e204676f1a857a9fc13c4c89f3f5ba9f480b898cebca02add25e6d749',
  }),
  createFlanT5Entry('base', "of the paper's size", {
    bytes: 990_345_061,
    sha256: '1dfb70afdcedceb9f9fae2f9b68e004ad934361fb35b9b2bd50b45ea90790fc8',
  }),
  {
    card: {
      name: BERT_MODEL_NAME,
      terms: APACHE_TERMS,
      languages: [],
      sources: ['BERT base, uncased (Devlin et al., 2018): an English text encoder for the paper-size aligner'],
    },
    files: [
      AUXILIARY_FILES.wordPieces,
      {
        url: getHubUrl(BERT_MODEL_NAME, 'model.safetensors'),
        bytes: 440_449_768,
        sha256: '68d45e234eb4a928074dfd868cead0219ab85354cc53d20e772753c6bb9169d3',
      },
    ],
    parts: ['bert'],
  },
];

export const findCatalogueEntry = (name: string): CatalogueEntry | undefined =>
  MODEL_CATALOGUE.find(({ card }) => card.name === name);
