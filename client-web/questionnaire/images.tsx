import type { JSX } from "preact";
import type { View } from "../../protocol/schemas/view.ts";
import { Alert } from "../parts/alert.tsx";
import { useMedia } from "../parts/hooks.ts";
import { Icon, type IconName } from "../parts/icon.tsx";
import type { OpenQuestionnaire } from "../state/open-questionnaire.ts";

/** The types of image that are accepted. iOS converts a photo to one of them. */
const KINDS = "image/png,image/jpeg,image/gif,image/webp";

interface Props {
  open: OpenQuestionnaire;
  page: number;
}

export function ImagePickers({ open, page }: Props): JSX.Element {
  function take({ target }: Event): void {
    const input = target as HTMLInputElement;
    open.uploads.add(page, Array.from(input.files ?? []));
    input.value = "";
  }
  const picker = (name: string, icon: IconName, capture?: "environment"): JSX.Element => (
    <label class="action">
      <input
        type="file"
        class="unseen"
        accept={capture ? "image/*" : KINDS}
        capture={capture}
        multiple={!capture}
        onChange={take}
      />
      <Icon name={icon} /> <span>{name}</span>
    </label>
  );
  const hasCamera = useMedia("(pointer: coarse)");
  return (
    <>
      {picker("Image", "image")}
      {hasCamera && picker("Camera", "camera", "environment")}
    </>
  );
}

export function Images({ open, page, images = [] }: Props & Pick<View, "images">): JSX.Element {
  const { uploads } = open;
  const own = uploads.all.filter((upload) => upload.page === page);
  return (
    <>
      {images.map((image) => (
        <div class="attachment" key={image.id}>
          {uploads.pictureOf(image) ? <img src={uploads.pictureOf(image)} alt="" /> : <Icon name="image" />}
          <span>{image.name}</span>
          <button
            type="button"
            class="tool"
            aria-label={`Remove ${image.name}`}
            onClick={() => open.edit(() => [{ kind: "removeImage", page, image: image.id }])}
          >
            <Icon name="close" />
          </button>
        </div>
      ))}
      {own.map((upload) => {
        const { file, failure } = upload;
        function retry(): void {
          uploads.replace(upload);
          uploads.add(page, [file]);
        }
        return failure ? (
          <Alert role="alert" tone="danger">
            {failure.message}{" "}
            {failure.canRetry && (
              <button type="button" class="link" onClick={retry}>
                Try again
              </button>
            )}{" "}
            <button type="button" class="link" onClick={() => uploads.replace(upload)}>
              Dismiss
            </button>
          </Alert>
        ) : (
          <div class="attachment" role="status">
            <span class="spinner" />
            <span>Attaching {file.name}…</span>
          </div>
        );
      })}
    </>
  );
}
