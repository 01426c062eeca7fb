import type { CacheContents, CacheScope } from './cache';
import type { FaceSelection, ReviewInterval, FaceTracks } from './faces';

export interface FacesViewModel {
  tracks: FaceTracks;
  /** Maximum number of faces blurred in one frame. */
  faces: number;
  reviewIntervals: ReviewInterval[];
}

export interface VideoPrivacyOptions {
  /** If absent, an export blurs a video that has been blurred before or has blur boxes. */
  blur?: boolean;
  keepSigner?: boolean;
  faceSelections?: FaceSelection[];
  /** False leaves out every audio track. */
  audio?: boolean;
}

export interface PrivacyApi {
  findFaces(keepSigner: boolean, faceSelections: FaceSelection[]): Promise<FacesViewModel | undefined>;
  /** Whether an export of the open project's video blurs by default. */
  wasBlurred(): Promise<boolean>;
  writeBlurredCopy(
    keepSigner: boolean,
    audio: boolean,
    faceSelections: FaceSelection[],
  ): Promise<{ output: string; warnings: string[] } | undefined>;
  listCache(scope: CacheScope): Promise<CacheContents>;
  /** Without a kind, every kind. */
  clearCache(scope: CacheScope, kind?: string): Promise<void>;
}
