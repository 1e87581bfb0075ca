from evenhand.settings.models import TrackName as TrackName
from evenhand.settings.probe import Edit as Edit
from evenhand.settings.probe import Split as Split
from evenhand.settings.shared import FailOn as FailOn
from evenhand.settings.spec import Spec as Spec
from evenhand.settings.spec import SpecLike as SpecLike
from evenhand.settings.spec import given_in as given_in
from evenhand.settings.spec import resolve_spec as resolve_spec
from evenhand.settings.values import Wording as Wording


def for_chances(spec: Spec) -> Spec:
    return spec.for_chances()
