import { Option, type Command } from 'commander';
import type { TextEvaluationOptions } from '../jobs/evaluate-text';
import type { SubtitleReadOptions } from '../jobs/subtitles';
import { toTextScoreJson, toTimingScoreJson } from './json-output';
import { createJsonOption, printResult } from './options';
import { addSubtitleReadOptions, printWarnings } from './subtitle-options';

async function scoreTimes(referencePath: string, predictedPath: string, readOptions: SubtitleReadOptions) {
  const { evaluateSubtitles } = await import('../jobs/evaluate');
  const { warnings, ...score } = await evaluateSubtitles(referencePath, predictedPath, readOptions);
  const rows = {
    'Cues scored': score.cues,
    'frame-acc': score.frameAcc.toFixed(2),
    'F1@.10': score.f1At10.toFixed(2),
    'F1@.25': score.f1At25.toFixed(2),
    'F1@.50': score.f1At50.toFixed(2),
    'Both edges within 0.5 s': `${score.withinTolerancePercent.toFixed(1)}%`,
    'Median edge error': `${(score.medianEdgeErrorMs / 1000).toFixed(2)} s`,
  };
  return { warnings, json: toTimingScoreJson(score), rows };
}

async function scoreText(referencePath: string, predictedPath: string, readOptions: TextEvaluationOptions) {
  const { evaluateText } = await import('../jobs/evaluate-text');
  const { warnings, ...score } = await evaluateText(referencePath, predictedPath, readOptions);
  const rows = {
    'Texts scored': `${score.pairs}, paired ${score.pairing}`,
    BLEU: score.bleu.toFixed(2),
    chrF: score.chrf.toFixed(2),
    'ROUGE-L': score.rougeL.toFixed(2),
  };
  return { warnings, json: toTextScoreJson(score), rows };
}

export function addEvalCommand(program: Command): void {
  addSubtitleReadOptions(program.command('eval'))
    .description('score the times or the text of subtitles against the true ones')
    .argument('<truth>', 'the true subtitles; cues with [brackets] are not scored')
    .argument('<predicted>', 'for times, the same cues in the same order')
    .option('--text', 'score a translation by BLEU, chrF and ROUGE-L; a file may also hold one text on each line')
    .addOption(
      new Option('--pairing <pairing>', 'how --text pairs cues (default: time, if the files differ in their times)')
        .choices(['order', 'time'])
        .implies({ text: true }),
    )
    .addOption(createJsonOption())
    .action(async (referencePath: string, predictedPath: string, options) => {
      const { warnings, json, rows } = await (options.text ? scoreText : scoreTimes)(
        referencePath,
        predictedPath,
        options,
      );
      printWarnings(warnings);
      const lines = Object.entries(rows).map(([label, value]) => `${label.padEnd(25)}${value}`);
      printResult(options, json, lines.join('\n'));
    });
}
