"""Each vendor's official SDK and asrmark must send the same requests and read the same text.

Run by scripts/test-sdks. The name of this file keeps it out of a plain pytest run.
"""

import asyncio
import base64
import io
import json
import re
import socket
import subprocess
import wave

import pytest
from mocks import Service, over_http, yandex_over_grpc

KEY = "k3y-for-the-mock"
TEXT = "Привет, мир. سلام"

pytestmark = pytest.mark.parametrize(("code", "locale"), [("ru", "ru-RU"), ("fa", "fa-IR")])


@pytest.fixture(autouse=True)
def only_loopback(monkeypatch):
    """Stops an SDK before it looks up or connects to anything else, even if it hides the error."""
    elsewhere = []

    def guard(owner, name, host_of):
        real = getattr(owner, name)

        def guarded(*args, **keywords):
            if host_of(*args) != "127.0.0.1":
                elsewhere.append(host_of(*args))
                raise OSError("only loopback may be reached")
            return real(*args, **keywords)

        monkeypatch.setattr(owner, name, guarded)

    guard(socket, "getaddrinfo", lambda host, *_: host)
    guard(socket.socket, "connect", lambda _, address: address[0])
    guard(socket.socket, "connect_ex", lambda _, address: address[0])
    yield
    assert elsewhere == []


@pytest.fixture
def wav():
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, 16_000, 0, "NONE", ""))
        writer.writeframes(bytes(range(256)) * 250)
    return file.getvalue()


@pytest.fixture
def compare(program, tmp_path, wav, code):
    """Runs asrmark and then `sdk(url, service)`. Requests are compared after `normal`."""

    def run(kind, options, sdk, key=KEY, normal=lambda request: request):
        (tmp_path / "a.wav").write_bytes(wav)
        corpus = {"language": code, "recordings": [{"id": "a", "audio": "a.wav", "text": TEXT}]}
        (tmp_path / "corpus.json").write_text(json.dumps(corpus))
        service = Service(kind)
        with over_http(service) as url:
            command = [program, "run", "--corpus", ".", "--out", "out", "--warmup", "0"]
            command += ["--engine", f"e={kind}:{url},key_env=KEY{options}"]
            subprocess.run(command, cwd=tmp_path, env={"KEY": key}, check=True)
            ours = service.take_requests()
            text = sdk(url, service)
        assert [normal(it) for it in ours] == [normal(it) for it in service.requests]
        assert [it["line"] for it in ours] == [line for line, *_ in service.script]
        journal = (tmp_path / "out/raw.jsonl").read_text(encoding="utf-8")
        (attempt,) = [it for it in map(json.loads, journal.splitlines()) if it["type"] == "attempt"]
        assert attempt["text"] == " ".join(text.split()) == TEXT
        assert KEY not in journal and "token-1" not in journal

    return run


def test_assemblyai(compare, wav, code, locale):
    import assemblyai as aai

    def sdk(url, _):
        aai.settings.api_key, aai.settings.base_url, aai.settings.polling_interval = KEY, url, 0.01
        config = aai.TranscriptionConfig(
            language_code=code, speech_models=["universal-2"], speaker_labels=True
        )
        transcript = aai.Transcriber(config=config).transcribe(io.BytesIO(wav))
        aai.Transcript.delete_by_id(transcript.id)
        return transcript.text

    compare("assemblyai", ",model=universal-2,speaker_labels=true", sdk)


def test_elevenlabs(compare, wav, code, locale):
    from elevenlabs import ElevenLabs

    def sdk(url, _):
        client = ElevenLabs(api_key=KEY, base_url=url).speech_to_text
        answer = client.convert(
            file=wav,
            model_id="scribe_v2",
            language_code=code,
            tag_audio_events=False,
            diarize=True,
            keyterms=["JSON", "YAML"],
        )
        client.transcripts.delete(answer.transcription_id)
        return answer.text

    def without_unset(request):
        """The SDK sends some options that were not given as `null`."""
        fields = (request["body"] or {}).items()
        return request | {"body": {name: it for name, it in fields if it != [b"null"]}}

    compare("elevenlabs", ',diarize=true,keyterms=["JSON","YAML"]', sdk, normal=without_unset)


def test_speechmatics(compare, wav, code, locale):
    from speechmatics.batch import AsyncClient, TranscriptionConfig

    async def sdk(url):
        async with AsyncClient(api_key=KEY, url=f"{url}/v2") as client:
            config = TranscriptionConfig(language=code, diarization="speaker")
            transcript = await client.transcribe(io.BytesIO(wav), transcription_config=config)
            await client.delete_job(transcript.job.id, force=True)
        return re.sub(r"SPEAKER S\d: ", "", transcript.transcript_text)

    compare("speechmatics", ",diarization=speaker", lambda url, _: asyncio.run(sdk(url)))


def test_soniox(compare, wav, code, locale):
    from soniox import SonioxClient
    from soniox.types import CreateTranscriptionConfig

    def sdk(url, _):
        config = CreateTranscriptionConfig(language_hints=[code], enable_speaker_diarization=True)
        client = SonioxClient(api_key=KEY, api_base_url=f"{url}/v1")
        return client.stt.transcribe_and_wait_with_tokens(
            file=wav, config=config, delete_after=True, wait_interval_sec=0.01
        ).text

    compare("soniox", ",enable_speaker_diarization=true", sdk)


def test_azure(compare, wav, code, locale):
    from azure.ai.transcription import TranscriptionClient, models
    from azure.core.credentials import AzureKeyCredential

    def sdk(url, _):
        options = models.TranscriptionOptions(
            locales=[locale],
            profanity_filter_mode="None",
            phrase_list=models.PhraseListProperties(phrases=["JSON"]),
        )
        content = models.TranscriptionContent(definition=options, audio=("a.wav", wav))
        answer = TranscriptionClient(url, AzureKeyCredential(KEY)).transcribe(content)
        return " ".join(channel.text for channel in answer.combined_phrases)

    compare("azure", ',phraseList.phrases=["JSON"]', sdk)


@pytest.mark.parametrize("login", ["service_account", "authorized_user"])
def test_google(compare, tmp_path, wav, code, locale, login):
    from cryptography.hazmat.primitives import serialization as pem
    from cryptography.hazmat.primitives.asymmetric import rsa
    from google.auth import jwt
    from google.auth.transport.requests import Request
    from google.cloud import speech_v2 as speech
    from google.cloud.speech_v2.services.speech.transports import SpeechRestTransport
    from google.oauth2 import credentials, service_account

    key = rsa.generate_private_key(65537, 2048)
    private = key.private_bytes(pem.Encoding.PEM, pem.PrivateFormat.PKCS8, pem.NoEncryption())
    public = key.public_key().public_bytes(pem.Encoding.PEM, pem.PublicFormat.SubjectPublicKeyInfo)
    user = {"client_id": "c1", "client_secret": f"{KEY}-1", "refresh_token": f"{KEY}-2"}
    account = {"client_email": "a@p1.invalid", "private_key_id": "k1"}
    account["private_key"] = private.decode()
    (tmp_path / "key.json").write_text(json.dumps({"type": login, **user, **account}))

    def sdk(url, _):
        signed_in = credentials.Credentials(None, token_uri=f"{url}/token", **user)
        if login == "service_account":
            signed_in = service_account.Credentials.from_service_account_info(
                account | {"token_uri": f"{url}/token"},
                scopes=["https://www.googleapis.com/auth/cloud-platform"],
            )
        signed_in.refresh(Request())
        # A bare token, since a service account would look up its region at Google.
        transport = SpeechRestTransport(
            host=url, url_scheme="http", credentials=credentials.Credentials(signed_in.token)
        )
        config = speech.RecognitionConfig(
            auto_decoding_config={},
            model="chirp_3",
            language_codes=[locale],
            features={"enable_word_time_offsets": True},
        )
        answer = speech.SpeechClient(transport=transport).recognize(
            recognizer="projects/p1/locations/global/recognizers/_", config=config, content=wav
        )
        return " ".join(result.alternatives[0].transcript for result in answer.results)

    def verified(request):
        """An assertion stands for its header and claims, once its signature is checked."""
        if not (signed := request["body"].get("assertion")):
            return request
        claims = jwt.decode(signed, certs=public)
        claims["exp"] -= claims.pop("iat")
        return request | {
            "body": request["body"] | {"assertion": (jwt.decode_header(signed), claims)}
        }

    options = ",project=p1,features.enable_word_time_offsets=true"
    compare("google", options, sdk, key="key.json", normal=verified)


def test_yandex(compare, wav, code, locale):
    from google.protobuf import json_format
    from yandex.cloud.ai.stt.v3.stt_pb2 import RecognizeFileRequest
    from yandex_ai_studio_sdk import AIStudio
    from yandex_ai_studio_sdk.auth import APIKeyAuth

    def sdk(_, service):
        with yandex_over_grpc(service) as address:
            studio = AIStudio(
                folder_id="f",
                auth=APIKeyAuth(KEY),
                endpoint=None,
                service_map={"ai-stt-v3": address, "operation": address},
                verify=False,
            )
            model = studio.speechkit.speech_to_text(
                audio_format="WAV",
                model="general",
                language_codes=locale,
                text_normalization=True,
                speaker_labeling=True,
            )
            result = model.run_deferred(wav).wait(poll_interval=0.01)
            result.delete()
        return " ".join(result.get_channel(number).text for number in range(2))

    def as_message(request):
        """A body must parse as Yandex's own message. Empty parts of it mean nothing."""
        if not request["body"]:
            return request
        body = json_format.MessageToDict(
            json_format.ParseDict(request["body"], RecognizeFileRequest())
        )
        return request | {"body": {name: part for name, part in body.items() if part}}

    options = ",speaker_labeling.speaker_labeling=SPEAKER_LABELING_ENABLED"
    compare("yandex", options, sdk, normal=as_message)


def test_chat(compare, wav, code, locale):
    from openai import OpenAI

    def sdk(url, _):
        audio = {"data": base64.b64encode(wav).decode(), "format": "wav"}
        prompt = {"ru": "Write in Russian", "fa": "Write in Persian"}[code]
        content = [{"type": "text", "text": prompt}, {"type": "input_audio", "input_audio": audio}]
        answer = OpenAI(api_key=KEY, base_url=f"{url}/v1").chat.completions.create(
            model="m",
            modalities=["text"],
            temperature=0,
            messages=[{"role": "user", "content": content}],
        )
        return answer.choices[0].message.content

    compare("chat", ",model=m,prompt=Write in {language}", sdk)
