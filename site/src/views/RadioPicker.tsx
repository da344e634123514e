import { startRadio } from "../state/listening";
import { loadLatestProfile } from "../state/profile";
import { getConceptSubject } from "../state/rules";
import { Button } from "../ui/controls";
import { EmptyState, QueryView } from "../ui/layout";
import { useEngineQuery } from "../ui/query";

const maxConceptCount = 12;

export function RadioPicker() {
  const profile = useEngineQuery(loadLatestProfile);
  return (
    <EmptyState title="Where should the radio start?">
      <p>
        Choose Radio in any track’s menu, here or in <a href="#search">a search</a>, or start from your taste.
      </p>
      <QueryView result={profile} skeletonRowCount={1}>
        {({ concepts }) => (
          <div class="actions">
            {concepts
              .filter(({ weight }) => weight > 0)
              .slice(0, maxConceptCount)
              .map((concept) => (
                <Button key={concept.kind + concept.name} onClick={() => startRadio(getConceptSubject(concept))}>
                  <bdi>{concept.name}</bdi>
                </Button>
              ))}
          </div>
        )}
      </QueryView>
    </EmptyState>
  );
}
