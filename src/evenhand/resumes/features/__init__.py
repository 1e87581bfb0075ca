"""Reading the hiring preset's features from resumes, each with the text it came from."""

from evenhand.resumes.features.extraction import extract_features
from evenhand.resumes.features.folder import resume_features
from evenhand.resumes.features.job.description import Job
from evenhand.resumes.features.result import FeaturesResult
from evenhand.resumes.features.tiers import Tiers
from evenhand.resumes.features.value import Value

__all__ = ["FeaturesResult", "Job", "Tiers", "Value", "extract_features", "resume_features"]
