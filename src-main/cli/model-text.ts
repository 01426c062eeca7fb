import {
  formatModelSize,
  isRestrictedModel,
  MODEL_KIND_LABELS,
  PAID_WORK_SETTING_LABEL,
  RESTRICTED_LABEL,
  type ModelInfo,
} from '../../src-shared/models';
import { formatTable, stripControlCharacters } from './table';

export const MOTION_FALLBACK_NOTE = `Using --method motion: “${PAID_WORK_SETTING_LABEL}” is on, and no installed aligner allows it.`;

const labelLicenseTerms = (terms: string): string =>
  isRestrictedModel({ terms }) ? `${RESTRICTED_LABEL}. ${terms}` : terms;

export const printLicenseTerms = (terms: string): void =>
  console.error(stripControlCharacters(`The model's terms: ${labelLicenseTerms(terms)}`));

export async function printSavedModelTerms(path: string): Promise<void> {
  const { readManifest } = await import('../nn/model-file');
  printLicenseTerms((await readManifest(path)).terms);
}

/** Truncates at a word boundary if there is one. */
function truncateText(text: string, maxLength: number): string {
  return text.length <= maxLength ? text : `${text.slice(0, maxLength + 1).replace(/[,:.]? [^ ]*$|.$/su, '')}…`;
}

const getStateLabel = ({ fault, inUse, download }: ModelInfo) =>
  fault ? 'damaged' : inUse ? 'in use' : download ? 'to download' : 'at hand';

export function formatModelTable(models: ModelInfo[]): string {
  const rows = models.map((model) => [
    model.name + (model.caution ? ' *' : ''),
    model.fault ? '' : model.kind,
    getStateLabel(model),
    formatModelSize(model),
    truncateText(model.languages.join(', '), 14),
    truncateText(model.score ?? '', 9),
    isRestrictedModel(model) ? RESTRICTED_LABEL : truncateText(model.terms, 23),
  ]);
  const notes = [
    ...(models.some(({ caution }) => caution) ? ['* Experimental: its real weights were never run.'] : []),
    'All about one: signcue models show NAME. To get one: signcue models add NAME',
  ];
  return [formatTable([['Name', 'Kind', 'State', 'Size', 'Language', 'Score', 'Terms'], ...rows]), ...notes].join('\n');
}

export function formatModelDetails(model: ModelInfo): string {
  const fields = {
    Fault: [model.fault],
    Kind: [!model.fault && MODEL_KIND_LABELS[model.kind]],
    Languages: [model.languages.join(', ')],
    Score: [model.score],
    Terms: [labelLicenseTerms(model.terms)],
    Experimental: [model.caution],
    Source: model.sources,
    Parts: [model.parts.join(', ')],
    File: model.download?.urls ?? [model.path],
  };
  const lines = Object.entries(fields).flatMap(([label, values]) =>
    values.flatMap((value) => (value ? `  ${label}: ${value}` : [])),
  );
  // A model card is untrusted input, so strip terminal control characters.
  return [`${model.name} (${formatModelSize(model)}, ${getStateLabel(model)})`, ...lines]
    .map(stripControlCharacters)
    .join('\n');
}
