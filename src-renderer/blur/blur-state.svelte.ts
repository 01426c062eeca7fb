import type { FaceSelection } from '../../src-shared/faces';
import type { FacesViewModel } from '../../src-shared/privacy-api';
import { backend } from '../backend';

/** State of the editor's blur panel. */
export class BlurState {
  isOpen = $state(false);
  isDrawing = $state(false);
  showsBlur = $state(true);
  /** Not stored in the project, so that a forgotten setting never leaves a face unblurred. */
  keepSigner = $state(false);
  /** Not stored either, for the same reason. */
  faceSelections = $state.raw<FaceSelection[]>([]);
  audio = $state(true);
  faceResult = $state.raw<FacesViewModel>();
  private runningCount = $state(0);
  private lastRequestId = 0;
  private pendingRequest: Promise<unknown> = Promise.resolve();

  get isBusy(): boolean {
    return this.runningCount > 0;
  }

  /** The panel previews the blur, or did when it was closed. */
  get isPreviewEnabled(): boolean {
    return this.showsBlur && (this.isOpen || this.faceResult !== undefined);
  }

  togglePanel(): void {
    this.isOpen = !this.isOpen;
    this.isDrawing = false;
  }

  findFaces(): Promise<void> {
    this.faceResult = undefined;
    return this.refreshFaces();
  }

  /** The previous result stays in the preview until the new one arrives. */
  selectFace(selection: FaceSelection): Promise<void> {
    this.faceSelections = [...this.faceSelections, selection];
    return this.refreshFaces();
  }

  clearSelections(): Promise<void> {
    this.faceSelections = [];
    return this.refreshFaces();
  }

  /** If requests overlap, only the last one's result is used. */
  private async refreshFaces(): Promise<void> {
    const requestId = ++this.lastRequestId;
    await this.pendingRequest.catch(() => {});
    if (requestId !== this.lastRequestId) return;
    const request = this.trackBusy(backend.findFaces(this.keepSigner, this.faceSelections));
    this.pendingRequest = request;
    const faceResult = await request.catch((error) => {
      // A preview that lacks the latest selection would misstate the export.
      this.faceResult = undefined;
      throw error;
    });
    if (requestId === this.lastRequestId) this.faceResult = faceResult;
  }

  writeBlurredCopy = () => this.trackBusy(backend.writeBlurredCopy(this.keepSigner, this.audio, this.faceSelections));

  private trackBusy<Result>(promise: Promise<Result>): Promise<Result> {
    this.runningCount++;
    return promise.finally(() => this.runningCount--);
  }
}
