from fastapi import APIRouter

router = APIRouter(tags=["Task API"])
