import { Option, type Command } from 'commander';

/** Adds the options that configure the network of `train align`. `createPaperModel` takes their values. */
export const addPaperOptions = (command: Command): Command =>
  command
    .addOption(
      new Option('--size <size>', "the network: compact, or the paper's, which takes BERT")
        .choices(['compact', 'paper'])
        .default('compact'),
    )
    .addOption(
      new Option(
        '--features <features>',
        'what it sees of a video; npy reads NAME.npy beside it (default: motion, or landmarks at paper size)',
      ).choices(['motion', 'landmarks', 'i3d', 'npy']),
    )
    .addOption(
      new Option('--video-model <model>', 'the I3D weights, as added with `signcue models add`').implies({
        features: 'i3d',
      }),
    )
    .addOption(
      new Option('--encoder <model>', 'a SignHiera to see the video with, as `signcue train pretrain` makes').conflicts(
        ['features', 'videoModel'],
      ),
    )
    .addOption(
      new Option(
        '--text-encoder <encoder>',
        'word vectors learned here, or BERT (default: words, or bert at paper size)',
      ).choices(['words', 'bert']),
    )
    .option('--no-text-rules', 'leave English cues as they are written');
