// A run that was stored with a secret in it is still shown without.
#ifndef BOARDBENCH_COORDINATOR_ARCHIVE_STORED_SECRETS_H_
#define BOARDBENCH_COORDINATOR_ARCHIVE_STORED_SECRETS_H_

#include "reports/model/lazy_run.h"

namespace boardbench::archive {

// Puts marks for the secrets of the run's suite wherever they stand in its plan
// and its reasons. The store or file that it came from stays as it is.
void ConcealStoredSecrets(model::LazyRun& run);

}  // namespace boardbench::archive

#endif  // BOARDBENCH_COORDINATOR_ARCHIVE_STORED_SECRETS_H_
