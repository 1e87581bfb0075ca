"""Applying a saved model to one application. Nothing is stored."""

from fastapi import APIRouter

from evenhand.web.access import Anyone, ServiceDep
from evenhand.web.api import shapes

router = APIRouter(tags=["models"])


@router.post("/predict", response_model_exclude_unset=True)
def predict(body: shapes.Application, service: ServiceDep, _: Anyone) -> shapes.Prediction:
    """A score, a decision and, if asked, reasons for a decline. Protected fields are refused."""
    name, model = service.model(body.model)
    (made,) = model.decide([body.features], reasons=body.include_reasons)
    answer = shapes.Prediction(
        model=name,
        fingerprint=model.fingerprint,
        score=made.score,
        threshold=model.threshold,
        decision=made.decision,
        notes=made.notes,
    )
    if body.include_reasons:
        answer.reasons = made.reasons
    return answer
